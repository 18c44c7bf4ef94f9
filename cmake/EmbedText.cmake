# squarc_embed_text(TARGET NAME FILE)
# Lets TARGET's sources say `#include "embedded/NAME.hpp"` and read FILE's text as `embedded::NAME`.
function(squarc_embed_text target name file)
  cmake_path(ABSOLUTE_PATH file)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} text)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}_text)
  file(CONFIGURE OUTPUT ${folder}/embedded/${name}.hpp @ONLY CONTENT
    "#pragma once\nnamespace embedded {\ninline constexpr const char* @name@ = R\"embedded(@text@)embedded\";\n}\n")
  target_include_directories(${target} SYSTEM PRIVATE ${folder})
endfunction()
