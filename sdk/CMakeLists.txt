find_package(nlohmann_json 3.11 REQUIRED)
pkg_check_modules(openblas REQUIRED IMPORTED_TARGET openblas)

add_library(squarc_sdk INTERFACE)
add_library(squarc::sdk ALIAS squarc_sdk)
target_include_directories(squarc_sdk INTERFACE include)
target_link_libraries(squarc_sdk INTERFACE nlohmann_json::nlohmann_json)

add_library(squarc_variation STATIC numerics/variation.cpp)
add_library(squarc::variation ALIAS squarc_variation)
target_link_libraries(squarc_variation PUBLIC squarc::sdk)

add_library(squarc_numerics STATIC numerics/blas.cpp numerics/lagged_products.cpp numerics/rank.cpp)
add_library(squarc::numerics ALIAS squarc_numerics)
target_link_libraries(squarc_numerics PUBLIC squarc::sdk PRIVATE PkgConfig::openblas)

include(cmake/SquarcPlugin.cmake)
