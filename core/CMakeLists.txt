find_package(valijson REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(SQLiteCpp REQUIRED)

add_library(squarc_core STATIC
  execution/thread_executor.cpp
  levels/behaviour_space.cpp
  levels/candidate_job.cpp
  levels/coverage.cpp
  levels/exploration.cpp
  levels/search_run.cpp
  pipeline/json_file.cpp
  pipeline/parameters.cpp
  pipeline/pipeline.cpp
  pipeline/schema.cpp
  plugins/catalogue.cpp
  plugins/component.cpp
  study/file_lock.cpp
  study/manifest.cpp
  study/recorder.cpp
  study/study.cpp
  substrate/genes.cpp
  substrate/reservoir.cpp
  substrate/substrate.cpp)
target_include_directories(squarc_core PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(squarc_core PUBLIC SQUARC_VERSION="${PROJECT_VERSION}" PRIVATE BOOST_DLL_USE_STD_FS
  SQUARC_PLUGINS_FROM_PROGRAM="${SQUARC_PLUGINS_FROM_PROGRAM}")
target_link_libraries(squarc_core PUBLIC squarc::sdk fmt::fmt Threads::Threads
  PRIVATE Boost::headers valijson SQLiteCpp SQLite::SQLite3 ${CMAKE_DL_LIBS})
squarc_embed_text(squarc_core pipeline_schema pipeline/pipeline.json)
squarc_embed_text(squarc_core description_schema substrate/description.json)
