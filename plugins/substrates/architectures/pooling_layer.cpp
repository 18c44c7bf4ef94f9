#include "pooling_layer.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace architectures {

// Cuts the channels by y into floor(sqrt(cells)) rows of the grid, and each row by x into its cells.
PoolingLayer::PoolingLayer(std::size_t channels, squarc::MatrixView places, std::size_t cells, double threshold)
    : order_(channels), cells_(cells), threshold_(threshold) {
  std::iota(order_.begin(), order_.end(), 0);
  if (places.rows == 0) return;
  std::ranges::stable_sort(order_, {}, [&](std::size_t channel) { return places.row(channel)[1]; });
  const auto rows = static_cast<std::size_t>(std::sqrt(cells));
  for (std::size_t row = 0; row < rows; ++row) {
    std::ranges::stable_sort(order_.begin() + start_of(row * cells / rows),
                             order_.begin() + start_of((row + 1) * cells / rows), {},
                             [&](std::size_t channel) { return places.row(channel)[0]; });
  }
}

void PoolingLayer::pool(std::span<const double> state, std::vector<double>& bits) const {
  bits.resize(cells_);
  for (std::size_t cell = 0; cell < cells_; ++cell) {
    const std::span channels(order_.begin() + start_of(cell), order_.begin() + start_of(cell + 1));
    double sum = 0;
    for (const std::size_t channel : channels) sum += state[channel];
    bits[cell] = sum / channels.size() > threshold_ ? 1 : -1;
  }
}

std::ptrdiff_t PoolingLayer::start_of(std::size_t cell) const {
  return static_cast<std::ptrdiff_t>(cell * order_.size() / cells_);
}

}  // namespace architectures
