bundled_plugin(surface_task SOURCES categories.cpp surface.cpp LIBRARIES squarc::datasets)
