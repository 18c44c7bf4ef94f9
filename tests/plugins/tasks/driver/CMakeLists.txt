add_executable(task_driver task_driver.cpp)
target_link_libraries(task_driver PRIVATE squarc_core)
target_compile_definitions(task_driver PRIVATE PLUGIN_DIR="${SQUARC_PLUGIN_DIR}")
target_compile_options(task_driver PRIVATE -O1)  # compiles in half the time
add_dependencies(task_driver squarc_plugins)
