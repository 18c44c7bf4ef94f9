bundled_plugin(rank SOURCES rank_metrics.cpp LIBRARIES squarc::numerics fmt::fmt)
