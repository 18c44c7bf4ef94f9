bundled_plugin(surrogate SOURCES surrogate.cpp LIBRARIES squarc::graphs fmt::fmt)
