// Mean spins over the cells of a grid that just covers the array (Vibe 3.4.4).
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "geometry.hpp"

namespace spin_ice {

// Cells are numbered row by row from the lower left. A magnet on a border belongs to the cell above or to the right.
class Pooling {
 public:
  Pooling(std::span<const Magnet> magnets, std::size_t columns, std::size_t rows);

  // A cell without magnets reads 0.
  void average(std::span<const std::int8_t> spins, std::span<double> means) const;

  [[nodiscard]] std::span<const Vector2> centres() const { return centres_; }

 private:
  std::vector<std::size_t> cell_of_;  // by magnet
  std::vector<std::size_t> counts_;   // by cell
  std::vector<Vector2> centres_;      // by cell
};

}  // namespace spin_ice
