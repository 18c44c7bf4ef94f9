add_library(electrodes STATIC array.cpp genome.cpp layout.cpp procedure.cpp)
target_include_directories(electrodes PUBLIC .)
target_link_libraries(electrodes PUBLIC squarc::sdk)
