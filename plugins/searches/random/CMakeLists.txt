bundled_plugin(random SOURCES random_search.cpp LIBRARIES squarc::variation)
