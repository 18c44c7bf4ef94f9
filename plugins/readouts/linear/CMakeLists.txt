bundled_plugin(linear_readouts SOURCES adamw.cpp readouts.cpp regression.cpp LIBRARIES squarc::numerics)
