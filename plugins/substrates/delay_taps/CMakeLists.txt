bundled_plugin(delay_taps SOURCES delay_taps.cpp)
