pkg_check_modules(serialport REQUIRED IMPORTED_TARGET libserialport)

bundled_plugin(electrode_board SOURCES board.cpp electrode_board.cpp link.cpp serial_port.cpp
  LIBRARIES electrodes fmt::fmt PkgConfig::serialport)
