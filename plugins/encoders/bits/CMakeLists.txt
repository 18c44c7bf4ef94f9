bundled_plugin(bits_encoder SOURCES bits.cpp)
