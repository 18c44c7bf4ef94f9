#pragma once

#include <cstddef>
#include <set>
#include <span>
#include <vector>

#include "squarc/matrix.hpp"

namespace squarc {

// Where the training behaviours lie: the occupied cells of a grid over their range, with about ten records for each
// cell of the grid.
struct Extent {
  std::vector<double> lowest;
  std::vector<double> highest;
  double divisions = 1;  // of each axis
  std::set<std::vector<int>> cells;

  // Over the first `axes` columns. There is at least one row.
  static Extent of(MatrixView features, std::size_t axes);

  [[nodiscard]] bool contains(std::span<const double> features) const;
};

}  // namespace squarc
