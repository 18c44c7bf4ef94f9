# The board in simulation, for tests/end_to_end/test_board.py.
if(NOT TARGET firmware)
  message(FATAL_ERROR "The tests need avr-g++: see tools/packages/test.txt")
endif()
find_library(SIMAVR_LIBRARY simavr REQUIRED)
find_path(SIMAVR_INCLUDE_DIR sim_avr.h PATH_SUFFIXES simavr REQUIRED)

add_executable(board_simulator chips.cpp mega.cpp simulator.cpp)
target_include_directories(board_simulator SYSTEM PRIVATE ${SIMAVR_INCLUDE_DIR})
target_link_libraries(board_simulator PRIVATE ${SIMAVR_LIBRARY} fmt::fmt)
target_compile_options(board_simulator PRIVATE -O2)

add_library(pty_shim MODULE pty_shim.c)
set_target_properties(pty_shim PROPERTIES PREFIX "")
