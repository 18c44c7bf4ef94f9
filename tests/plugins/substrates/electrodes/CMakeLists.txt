unit_tests(electrodes SOURCES procedure_test.cpp LIBRARIES electrodes)

add_executable(circuit_driver circuit_driver.cpp)
target_link_libraries(circuit_driver PRIVATE electrode_circuits)
target_compile_options(circuit_driver PRIVATE -O1)  # compiles in half the time
