find_package(valijson REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(SQLiteCpp REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
add_library(squarc_core STATIC ${sources})
target_include_directories(squarc_core PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(squarc_core PUBLIC SQUARC_VERSION="${PROJECT_VERSION}" PRIVATE BOOST_DLL_USE_STD_FS
  SQUARC_PLUGINS_FROM_PROGRAM="${SQUARC_PLUGINS_FROM_PROGRAM}")
target_link_libraries(squarc_core PUBLIC squarc::variation fmt::fmt Threads::Threads
  PRIVATE Boost::headers valijson SQLiteCpp SQLite::SQLite3 ${CMAKE_DL_LIBS})
squarc_embed_text(squarc_core pipeline_schema pipeline/pipeline.json)
squarc_embed_text(squarc_core description_schema substrate/description.json)
squarc_embed_text(squarc_core host_parameters plugins/host_parameters.json)
squarc_embed_text(squarc_core readout_schema tasks/readout.json)
