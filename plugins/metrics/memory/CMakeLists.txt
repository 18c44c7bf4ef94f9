bundled_plugin(memory SOURCES memory_capacity.cpp memory_curve.cpp LIBRARIES squarc::numerics fmt::fmt)
