unit_tests(novelty SOURCES archive_test.cpp LIBRARIES novelty_archive squarc::sdk)
