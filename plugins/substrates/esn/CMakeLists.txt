add_library(esn_network STATIC kernel.cpp weights.cpp)
target_include_directories(esn_network PUBLIC .)
target_link_libraries(esn_network PUBLIC squarc::sdk squarc::highway)

bundled_plugin(esn SOURCES architecture.cpp esn.cpp LIBRARIES esn_network squarc::numerics Boost::headers)
