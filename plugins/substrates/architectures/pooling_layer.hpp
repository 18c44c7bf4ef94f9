#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "squarc/matrix.hpp"

namespace architectures {

// Turns a state into a short string of bits, one for each cell of a grid (Vibe 3.4.4). The cells hold equal shares of
// the channels, so that there can be any number of them and none is empty.
class PoolingLayer {
 public:
  PoolingLayer() = default;
  // With `places` as Driver::places gives them. Without any, a cell is a run of successive channels.
  PoolingLayer(std::size_t channels, squarc::MatrixView places, std::size_t cells, double threshold);

  // 1 for each cell whose mean is above the threshold, and -1 for the others.
  void pool(std::span<const double> state, std::vector<double>& bits) const;

 private:
  [[nodiscard]] std::ptrdiff_t start_of(std::size_t cell) const;

  std::vector<std::size_t> order_;  // the channels, cell by cell
  std::size_t cells_ = 0;
  double threshold_ = 0;
};

}  // namespace architectures
