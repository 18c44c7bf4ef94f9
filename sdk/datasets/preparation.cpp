#include <algorithm>
#include <map>

#include "squarc/dataset.hpp"

namespace squarc {

std::size_t scale_inputs(Matrix& inputs, std::span<const InputColumn> columns) {
  std::size_t clipped_rows = 0;
  for (std::size_t row = 0; row < inputs.rows(); ++row) {
    bool clipped = false;
    for (std::size_t index = 0; index < columns.size(); ++index) {
      const InputColumn& column = columns[index];
      double& value = inputs(row, index);
      clipped = clipped || value < column.min || value > column.max;
      value = std::clamp((2 * (value - column.min) / (column.max - column.min)) - 1, -1.0, 1.0);
    }
    if (clipped) ++clipped_rows;
  }
  return clipped_rows;
}

Matrix one_hot(std::span<const std::size_t> labels, std::size_t classes, std::span<const std::size_t> rows) {
  Matrix targets(rows.size(), classes);
  for (std::size_t row = 0; row < rows.size(); ++row) targets(row, labels[rows[row]]) = 1;
  return targets;
}

// The k-th of a class's n rows goes to the place (k + ½) / n.
std::vector<std::size_t> stratified_order(std::span<const std::size_t> labels, Random& random) {
  std::map<std::size_t, double> sizes;
  for (const std::size_t label : labels) ++sizes[label];
  const std::vector<std::uint32_t> shuffled = random.permutation(labels.size());
  std::map<std::size_t, double> placed;
  std::vector<double> places(labels.size());
  for (const std::size_t row : shuffled) places[row] = (placed[labels[row]]++ + 0.5) / sizes[labels[row]];
  std::vector<std::size_t> order(shuffled.begin(), shuffled.end());
  std::ranges::stable_sort(order, {}, [&](std::size_t row) { return places[row]; });
  return order;
}

Matrix pick_rows(MatrixView all, std::span<const std::size_t> rows) {
  Matrix picked(rows.size(), all.columns);
  for (std::size_t row = 0; row < rows.size(); ++row) std::ranges::copy(all.row(rows[row]), picked.row(row).begin());
  return picked;
}

}  // namespace squarc
