bundled_plugin(pendulum_task
  SOURCES cart.cpp pendulum.cpp regulator.cpp teacher.cpp
  LIBRARIES squarc::datasets Boost::headers)
