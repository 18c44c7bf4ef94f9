bundled_plugin(graph SOURCES figures.cpp graph_metrics.cpp layout.cpp LIBRARIES squarc::graphs fmt::fmt)
