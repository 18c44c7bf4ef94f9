bundled_plugin(table_task SOURCES table_dataset.cpp table_task.cpp LIBRARIES squarc::datasets squarc::tables fmt::fmt)
