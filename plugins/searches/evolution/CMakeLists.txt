bundled_plugin(evolution SOURCES evolution.cpp LIBRARIES squarc::variation)
