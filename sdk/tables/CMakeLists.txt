find_path(LIBCSV_INCLUDE_DIR csv.h REQUIRED)
find_library(LIBCSV_LIBRARY csv REQUIRED)

add_library(squarc_tables STATIC
  cell.cpp column.cpp header.cpp names.cpp recording.cpp rows.cpp samples.cpp table.cpp text_file.cpp)
add_library(squarc::tables ALIAS squarc_tables)
target_include_directories(squarc_tables PRIVATE .. ${LIBCSV_INCLUDE_DIR})
target_link_libraries(squarc_tables PUBLIC squarc::sdk PRIVATE fmt::fmt Threads::Threads ${LIBCSV_LIBRARY})
