add_library(squarc_graphs STATIC buffer.cpp calibration.cpp patterns.cpp state_graph.cpp survey.cpp transition_table.cpp)
add_library(squarc::graphs ALIAS squarc_graphs)
target_link_libraries(squarc_graphs PUBLIC squarc::sdk PRIVATE Boost::headers fmt::fmt)
