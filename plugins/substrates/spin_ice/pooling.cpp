#include "pooling.hpp"

#include <algorithm>

namespace spin_ice {
namespace {

std::size_t part_at(double offset, double length, std::size_t parts) {
  constexpr double rounding = 1e-9;  // a magnet on a border must not fall short of it
  return length == 0 ? 0 : std::min(static_cast<std::size_t>((offset / length * parts) + rounding), parts - 1);
}

}  // namespace

Pooling::Pooling(std::span<const Magnet> magnets, std::size_t columns, std::size_t rows) : counts_(columns * rows) {
  const auto [corner, size] = bounding_box(magnets);
  for (const auto& [position, degrees] : magnets) {
    const std::size_t row = part_at(position.y - corner.y, size.y, rows);
    cell_of_.push_back((row * columns) + part_at(position.x - corner.x, size.x, columns));
    ++counts_[cell_of_.back()];
  }
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t column = 0; column < columns; ++column) {
      centres_.push_back({corner.x + (size.x * (column + 0.5) / columns), corner.y + (size.y * (row + 0.5) / rows)});
    }
  }
}

void Pooling::average(std::span<const std::int8_t> spins, std::span<double> means) const {
  std::ranges::fill(means, 0);
  for (std::size_t magnet = 0; magnet < spins.size(); ++magnet) means[cell_of_[magnet]] += spins[magnet];
  for (std::size_t cell = 0; cell < means.size(); ++cell) means[cell] /= std::max<std::size_t>(counts_[cell], 1);
}

}  // namespace spin_ice
