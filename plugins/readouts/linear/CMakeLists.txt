bundled_plugin(linear_readouts SOURCES readouts.cpp regression.cpp LIBRARIES squarc::numerics)
