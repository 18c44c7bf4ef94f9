find_path(NANOFLANN_INCLUDE_DIR nanoflann.hpp REQUIRED)

add_library(spin_ice_model STATIC couplings.cpp encoder.cpp geometry.cpp ice.cpp kernel.cpp pooling.cpp thresholds.cpp)
target_include_directories(spin_ice_model PUBLIC . PRIVATE ${NANOFLANN_INCLUDE_DIR})
target_link_libraries(spin_ice_model PUBLIC squarc::sdk squarc::highway PRIVATE squarc::tables fmt::fmt Boost::headers)
# The coupling of two magnets must round alike in both directions.
set_source_files_properties(couplings.cpp PROPERTIES COMPILE_OPTIONS "-ffp-contract=off;-fno-math-errno")

bundled_plugin(spin_ice SOURCES spin_ice.cpp LIBRARIES spin_ice_model)
