#include "core/learning/extent.hpp"

#include <algorithm>
#include <cmath>

namespace squarc {
namespace {

constexpr double records_per_cell = 10;
constexpr double most_divisions = 10;

// Empty beyond the range.
std::vector<int> cell_of(const Extent& extent, std::span<const double> features) {
  std::vector<int> cell;
  for (std::size_t axis = 0; axis < extent.lowest.size(); ++axis) {
    const double offset = features[axis] - extent.lowest[axis];
    const double span = extent.highest[axis] - extent.lowest[axis];
    if (offset < 0 || offset > span) return {};
    cell.push_back(span == 0 ? 0 : static_cast<int>(std::min(offset / span * extent.divisions, extent.divisions - 1)));
  }
  return cell;
}

}  // namespace

Extent Extent::of(MatrixView features, std::size_t axes) {
  Extent extent{std::vector<double>(axes, HUGE_VAL), std::vector<double>(axes, -HUGE_VAL), 1, {}};
  for (std::size_t row = 0; row < features.rows; ++row) {
    for (std::size_t axis = 0; axis < axes; ++axis) {
      extent.lowest[axis] = std::min(extent.lowest[axis], features.row(row)[axis]);
      extent.highest[axis] = std::max(extent.highest[axis], features.row(row)[axis]);
    }
  }
  extent.divisions =
      std::clamp(std::round(std::pow(features.rows / records_per_cell, 1.0 / axes)), 1.0, most_divisions);
  for (std::size_t row = 0; row < features.rows; ++row) extent.cells.insert(cell_of(extent, features.row(row)));
  return extent;
}

bool Extent::contains(std::span<const double> features) const { return cells.contains(cell_of(*this, features)); }

}  // namespace squarc
