#include "squarc/recording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string_view>

#include "tables/header.hpp"
#include "tables/names.hpp"
#include "tables/table.hpp"
#include "tables/text_file.hpp"

namespace squarc {
namespace {

using tables::Column;
using tables::Header;
using tables::Table;
using tables::TextFile;

std::vector<bool> wanted_columns(const TextFile& file, const Header& header, const RecordingSelection& selection) {
  std::vector<bool> wanted = tables::match_columns(file, header, "--outputs", selection.outputs);
  if (selection.outputs.empty()) wanted.flip();
  const std::vector<bool> ignored = tables::match_columns(file, header, "--ignore", selection.ignore);
  for (std::size_t column = 0; column < wanted.size(); ++column) wanted[column] = wanted[column] && !ignored[column];
  return wanted;
}

// Empty for a default output.
std::string_view reason_to_skip(const Table& table, const Column& column) {
  if (column.is_empty()) return "empty";
  if (column.is_text()) return "text";
  if (table.is_clock(column)) return "strictly increasing";
  return column.name.empty() ? "no name" : "";
}

[[noreturn]] void fail_without_outputs(const TextFile& file, const Recording& recording) {
  std::string problem =
      fmt::format("no output column is left besides the input {}.", tables::excerpt(recording.input_name));
  for (std::size_t index = 0; index < std::min<std::size_t>(recording.skipped.size(), 10); ++index) {
    const SkippedColumn& column = recording.skipped[index];
    problem += fmt::format(" Skipped {}: {}.", tables::excerpt(column.name), column.reason);
  }
  file.fail(problem + " Choose at least one other column with --outputs, and keep it out of --ignore.");
}

}  // namespace

Recording read_recording(const std::filesystem::path& path, const RecordingSelection& selection) {
  const TextFile file(path);
  const Header header = tables::find_header(file, selection.input);
  const std::size_t input_position = tables::find_input(file, header, selection.input);
  std::vector<bool> wanted = wanted_columns(file, header, selection);
  wanted[input_position] = true;
  Table table(file, header, wanted);

  Recording recording;
  std::vector<const Column*> outputs;
  for (const Column& column : table.columns()) {
    const std::string_view reason = selection.outputs.empty() ? reason_to_skip(table, column) : "";
    if (column.position == input_position) {
      recording.input = table.values(column, "Correct the cell or delete the row.");
      recording.input_name = column.name;
    } else if (reason.empty()) {
      outputs.push_back(&column);
      recording.channels.push_back(column.name);
    } else if (!column.name.empty() || !column.is_empty()) {
      recording.skipped.push_back({column.name.empty() ? column.label() : column.name, std::string(reason)});
    }
  }
  if (outputs.empty()) fail_without_outputs(file, recording);
  recording.states =
      table.take_values(outputs, "Correct the cell, delete the row, or leave the column out with --ignore.");
  return recording;
}

Matrix read_input_series(const std::filesystem::path& path) {
  const TextFile file(path);
  const Header header = tables::find_header(file, "");
  Table table(file, header, std::vector<bool>(header.names.size(), true));

  std::vector<const Column*> inputs;
  for (const Column& column : table.columns()) {
    // Spreadsheets leave margins, and pandas and R write row numbers under a blank name.
    if (!column.name.empty() || !(column.is_empty() || table.is_clock(column))) inputs.push_back(&column);
  }
  Matrix series =
      table.take_values(inputs, "Correct the cell, delete the row, or delete the column if it is not an input.");
  for (const Column* column : inputs) {
    if (!column->beyond_one) continue;
    file.fail(
        column->beyond_one.line,
        fmt::format("{} holds {}, which is outside [-1, 1]. Rescale the column, or delete it if it is not an input.",
                    column->label(), column->beyond_one.text));
  }
  return series;
}

}  // namespace squarc
