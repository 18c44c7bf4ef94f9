unit_tests(spin_ice SOURCES ice_test.cpp LIBRARIES spin_ice_model)
target_compile_definitions(spin_ice_tests PRIVATE REFERENCE_FOLDER="${PROJECT_SOURCE_DIR}/tests/reference/spin_ice/")
