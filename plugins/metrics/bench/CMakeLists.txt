bundled_plugin(bench SOURCES bench_metrics.cpp isolation.cpp response.cpp LIBRARIES fmt::fmt)
