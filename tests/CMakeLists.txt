find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

# unit_tests(NAME SOURCES file... LIBRARIES target...): one program. Its property tests have a fixed seed.
function(unit_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "SOURCES;LIBRARIES")
  add_executable(${name}_tests ${test_SOURCES})
  target_include_directories(${name}_tests PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(${name}_tests PRIVATE GTest::gmock_main rapidcheck ${test_LIBRARIES})
  target_compile_options(${name}_tests PRIVATE -O1)  # compiles in half the time
  add_test(NAME ${name} COMMAND ${name}_tests)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1;OPENBLAS_NUM_THREADS=1")
endfunction()

add_subdirectories(* sdk/* plugins/*/*)
