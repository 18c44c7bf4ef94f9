bundled_plugin(mixing_encoders SOURCES encoders.cpp)
