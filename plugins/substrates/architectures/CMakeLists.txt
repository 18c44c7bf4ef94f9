bundled_plugin(architectures SOURCES architectures.cpp pooling_layer.cpp reservoir_layer.cpp)
