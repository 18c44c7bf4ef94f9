#include <fmt/core.h>

#include <algorithm>

#include "squarc/recording.hpp"
#include "tables/header.hpp"
#include "tables/names.hpp"
#include "tables/table.hpp"
#include "tables/text_file.hpp"

namespace squarc {
namespace {

using tables::Column;

std::string_view plain_name(const std::vector<std::string>& patterns) {
  const auto found = std::ranges::find(patterns, std::string::npos, [](const auto& name) { return name.find('*'); });
  return found == patterns.end() ? std::string_view() : *found;
}

std::vector<const Column*> chosen_columns(const tables::Table& table, const std::vector<bool>& chosen,
                                          std::vector<std::string>& names) {
  std::vector<const Column*> columns;
  for (const Column& column : table.columns()) {
    if (!chosen[column.position]) continue;
    columns.push_back(&column);
    names.push_back(column.name);
  }
  return columns;
}

Matrix copy_values(const tables::Table& table, const std::vector<const Column*>& columns, const char* cure_for_text) {
  Matrix matrix;
  for (std::size_t index = 0; index < columns.size(); ++index) {
    const std::vector<double> values = table.values(
        *columns[index], columns[index]->is_text() ? cure_for_text : "Correct the cell or delete the row.");
    matrix.resize(values.size(), columns.size());
    for (std::size_t row = 0; row < values.size(); ++row) matrix(row, index) = values[row];
  }
  return matrix;
}

}  // namespace

Matrix read_named_columns(const std::filesystem::path& path, const std::vector<std::string>& names) {
  const tables::TextFile file(path);
  const tables::Header header = tables::find_header(file, plain_name(names));
  const tables::Table table(file, header, tables::match_columns(file, header, "the input", names));
  std::vector<const Column*> columns;
  for (const std::string& name : names) {
    const std::vector<bool> matches = tables::match_columns(file, header, "the input", {name});
    if (std::ranges::count(matches, true) > 1) file.fail("several columns match '" + name + "'. Keep one.");
    columns.push_back(
        &*std::ranges::find_if(table.columns(), [&](const Column& column) { return matches[column.position]; }));
  }
  return copy_values(table, columns, "Correct the cell or delete the row.");
}

Samples read_samples(const std::filesystem::path& path, const SampleSelection& selection) {
  const tables::TextFile file(path);
  const tables::Header header = tables::find_header(file, plain_name(selection.targets));
  const std::vector<bool> is_target = tables::match_columns(file, header, "the target", selection.targets);
  std::vector<bool> is_input = tables::match_columns(file, header, "the input", selection.inputs);
  std::vector<bool> wanted(is_input.size());
  for (std::size_t column = 0; column < wanted.size(); ++column) {
    wanted[column] = is_input[column] || is_target[column];
    if (is_target[column] && !selection.targets_may_be_inputs) is_input[column] = false;
  }
  tables::Table table(file, header, wanted);

  Samples samples;
  const auto inputs = chosen_columns(table, is_input, samples.input_names);
  const auto targets = chosen_columns(table, is_target, samples.target_names);
  if (inputs.empty()) {
    file.fail("every input is also a target. Choose other inputs, or give a 'horizon' to forecast a series.");
  }
  if (selection.labels && targets.size() > 1) {
    file.fail(fmt::format("classes come from one column, but the targets match {} and {}. Choose one.",
                          targets[0]->label(), targets[1]->label()));
  }
  if (selection.labels) {
    samples.labels = table.labels(*targets[0]);
  } else {
    samples.targets = copy_values(table, targets, R"(If it holds classes, add "classes": true.)");
  }
  samples.inputs = table.take_values(inputs, "Correct the cell, delete the row, or leave the column out of 'inputs'.");
  return samples;
}

}  // namespace squarc
