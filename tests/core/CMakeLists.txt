unit_tests(core SOURCES records_test.cpp thread_executor_test.cpp LIBRARIES squarc_core)
set_tests_properties(core PROPERTIES TIMEOUT 120)  # a deadlock fails rather than hangs
