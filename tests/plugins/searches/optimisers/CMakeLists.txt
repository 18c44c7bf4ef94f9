unit_tests(optimisers SOURCES optimisers_test.cpp LIBRARIES squarc_core squarc::variation)
target_compile_definitions(optimisers_tests PRIVATE PLUGIN_DIR="${SQUARC_PLUGIN_DIR}")
add_dependencies(optimisers_tests squarc_plugins)
