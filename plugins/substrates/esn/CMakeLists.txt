find_package(hwy 1.0.3 REQUIRED)

add_library(esn_network STATIC kernel.cpp weights.cpp)
target_include_directories(esn_network PUBLIC .)
target_link_libraries(esn_network PUBLIC squarc::sdk hwy::hwy)

bundled_plugin(esn SOURCES esn.cpp LIBRARIES esn_network squarc::numerics Boost::headers)
