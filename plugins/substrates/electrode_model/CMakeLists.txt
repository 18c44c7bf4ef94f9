add_library(electrode_circuits STATIC equations.cpp housing.cpp materials.cpp model_instrument.cpp sparse.cpp transient.cpp)
target_include_directories(electrode_circuits PUBLIC .)
target_link_libraries(electrode_circuits PUBLIC electrodes PRIVATE Boost::headers)

bundled_plugin(electrode_model SOURCES electrode_model.cpp LIBRARIES electrode_circuits)
