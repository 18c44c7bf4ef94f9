bundled_plugin(trees SOURCES bagged_trees.cpp)
