bundled_plugin(climb SOURCES climb.cpp descent.cpp LIBRARIES squarc::variation)
