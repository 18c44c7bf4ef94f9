unit_tests(numerics
  SOURCES algebra_test.cpp randomness_test.cpp
  LIBRARIES squarc::numerics squarc::variation squarc::highway)
