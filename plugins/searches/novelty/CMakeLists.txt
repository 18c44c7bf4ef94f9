find_package(nanoflann REQUIRED)

add_library(novelty_archive STATIC archive.cpp)
target_include_directories(novelty_archive PUBLIC .)
target_link_libraries(novelty_archive PRIVATE nanoflann::nanoflann)

bundled_plugin(novelty SOURCES novelty_search.cpp LIBRARIES novelty_archive squarc::variation)
