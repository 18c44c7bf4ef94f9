#include "table_dataset.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "squarc/errors.hpp"

namespace table {
namespace {

using squarc::Dataset;
using squarc::InputError;

constexpr std::size_t max_classes = 256;
constexpr double max_magnitude = 1e100;  // squares must stay finite

std::size_t count_rows(const char* name, double amount, std::size_t usable, std::size_t least) {
  if (amount >= 1 && amount != std::floor(amount)) {
    throw InputError(fmt::format("'{}' is {}. Give a share below 1, or a whole number of rows.", name, amount));
  }
  // 0.29 × 100 is 28.999999999999996.
  const auto rows = static_cast<std::size_t>(amount < 1 ? (amount * static_cast<double>(usable)) + 1e-6 : amount);
  if (rows < least) {
    throw InputError(
        fmt::format("'{}' comes to {} of the {} rows that are left after 'washout' and 'horizon', but a "
                    "score needs {}. Use a longer table, raise '{}' or lower 'washout'.",
                    name, rows, usable, least, name));
  }
  return rows;
}

squarc::Splits split(std::size_t rows, const Layout& layout) {
  const std::size_t usable = rows - std::min(rows, layout.washout + layout.horizon);
  const squarc::Splits splits{layout.washout, count_rows("train", layout.train, usable, squarc::Splits::least_train),
                              count_rows("validation", layout.validation, usable, squarc::Splits::least_held_out),
                              count_rows("test", layout.test, usable, squarc::Splits::least_held_out)};
  if (splits.rows() > splits.washout + usable) {
    throw InputError(
        fmt::format("'train', 'validation' and 'test' ask for {} + {} + {} rows, but {} are left after "
                    "'washout' and 'horizon'. Lower one of them.",
                    splits.train, splits.validation, splits.test, usable));
  }
  return splits;
}

// Numbers the classes in the order of their names.
std::vector<std::size_t> number_classes(const std::vector<std::string>& labels, std::vector<std::string>& names) {
  std::map<std::string_view, std::size_t> numbers;
  for (const std::string& label : labels) {
    numbers.try_emplace(label);
    if (numbers.size() > max_classes) {
      throw InputError(
          fmt::format(R"(the target has over {} classes. If it is a quantity, remove "classes".)", max_classes));
    }
  }
  for (auto& [name, number] : numbers) {
    number = names.size();
    names.emplace_back(name);
  }
  std::vector<std::size_t> classes(labels.size());
  std::ranges::transform(labels, classes.begin(), [&](const std::string& label) { return numbers.at(label); });
  return classes;
}

// A slip in one label makes a class of its own.
void note_lone_label(const std::vector<std::size_t>& classes, Dataset& data) {
  std::vector<std::size_t> sizes(data.form.outputs.size());
  for (const std::size_t number : classes) ++sizes[number];
  const auto lone = std::ranges::find(sizes, 1);
  if (lone == sizes.end()) return;
  data.notes.push_back(fmt::format("class '{}' has one row: is it misspelt?", data.form.outputs[lone - sizes.begin()]));
}

void require_moderate(squarc::MatrixView values, const std::vector<std::string>& names) {
  for (std::size_t index = 0; index < values.values().size(); ++index) {
    if (std::abs(values.data[index]) <= max_magnitude) continue;
    throw InputError(fmt::format("column '{}' holds {}, beyond the limit of {}. Rescale it, or delete the row.",
                                 names[index % values.columns], values.data[index], max_magnitude));
  }
}

void scale_by_training_rows(Dataset& data, const std::vector<std::string>& names) {
  const squarc::MatrixView training = data.splits.train_rows(data.inputs);
  std::vector<squarc::InputColumn>& columns = data.form.columns;
  std::size_t constants = 0;
  for (std::size_t index = 0; index < names.size(); ++index) {
    squarc::InputColumn& column = columns.emplace_back(names[index], training.data[index], training.data[index]);
    for (std::size_t row = 1; row < training.rows; ++row) {
      column.min = std::min(column.min, training.row(row)[index]);
      column.max = std::max(column.max, training.row(row)[index]);
    }
    if (column.min < column.max) continue;
    if (constants++ == 0) data.notes.push_back(fmt::format("input '{}' is constant on the training rows", column.name));
    const double margin = std::max(1.0, std::abs(column.min));
    column.min -= margin;
    column.max += margin;
  }
  if (constants == names.size()) {
    throw InputError("every input is constant on the training rows. Choose one that varies.");
  }
  if (constants > 1) data.notes.back() += fmt::format(", as are {} more", constants - 1);
  if (const std::size_t clipped = squarc::scale_inputs(data.inputs, columns); clipped > 0) {
    data.notes.push_back(
        fmt::format("{} of {} rows had an input beyond the range of the training rows, which was clipped", clipped,
                    data.inputs.rows()));
  }
  if (std::ranges::all_of(data.inputs.values(), [](double value) { return std::abs(value) == 1; })) {
    data.form.levels = {-1, 1};
  }
}

}  // namespace

Dataset make_dataset(const squarc::Samples& samples, const Layout& layout, std::uint64_t seed) {
  const std::size_t rows = samples.inputs.rows();
  Dataset data{split(rows, layout), {}, {}, {}};
  squarc::TaskForm& form = data.form;
  form.classes = !samples.labels.empty();
  form.independent_rows = layout.independent_rows;
  form.hold = layout.hold;
  if (!form.classes) form.outputs = samples.target_names;
  const auto classes = form.classes ? number_classes(samples.labels, form.outputs) : std::vector<std::size_t>(rows);

  std::vector<std::size_t> order(rows);
  std::iota(order.begin(), order.end(), 0);
  if (squarc::Random random(seed); layout.shuffle) order = squarc::stratified_order(classes, random);
  const auto target_rows = std::span(order).subspan(layout.horizon, data.splits.rows());
  data.inputs = squarc::pick_rows(samples.inputs, std::span(order).first(data.splits.rows()));
  data.targets = form.classes ? squarc::one_hot(classes, form.outputs.size(), target_rows)
                              : squarc::pick_rows(samples.targets, target_rows);
  require_moderate(data.inputs, samples.input_names);
  require_moderate(data.targets, form.outputs);
  scale_by_training_rows(data, samples.input_names);
  if (form.classes) note_lone_label(classes, data);
  return data;
}

}  // namespace table
