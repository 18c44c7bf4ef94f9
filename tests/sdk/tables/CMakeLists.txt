unit_tests(tables
  SOURCES forms_test.cpp large_test.cpp refusals_test.cpp selection_test.cpp
  LIBRARIES squarc::tables fmt::fmt)
