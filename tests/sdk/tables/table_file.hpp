#pragma once

#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <vector>

#include "squarc/errors.hpp"
#include "squarc/recording.hpp"

namespace squarc::table_tests {

// A file that lasts as long as this object. A process has one at a time.
struct TableFile {
  explicit TableFile(std::string_view text) { std::ofstream(path, std::ios::binary) << text; }
  TableFile(const TableFile&) = delete;
  TableFile& operator=(const TableFile&) = delete;
  ~TableFile() { ::unlink(path.c_str()); }

  std::filesystem::path path = testing::TempDir() + "squarc_" + std::to_string(::getpid()) + "_table.csv";
};

inline RecordingSelection select_columns(const std::string& input, const std::vector<std::string>& outputs = {},
                                         const std::vector<std::string>& ignore = {}) {
  return {input, outputs, ignore};
}

inline Recording recording_of(std::string_view text, const RecordingSelection& selection = select_columns("u")) {
  return read_recording(TableFile(text).path, selection);
}

inline std::vector<double> values_of(MatrixView matrix) { return {matrix.values().begin(), matrix.values().end()}; }

inline std::vector<double> series_of(std::string_view text) {
  return values_of(read_input_series(TableFile(text).path));
}

std::string error_of(const auto& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

inline std::string recording_error(std::string_view text, const RecordingSelection& selection = select_columns("u")) {
  return error_of([&] { recording_of(text, selection); });
}

inline std::string series_error(std::string_view text) {
  return error_of([&] { series_of(text); });
}

}  // namespace squarc::table_tests
