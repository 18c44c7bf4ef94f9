#include "layout.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace electrodes {
namespace {

Place on_grid(std::size_t index, std::size_t columns) {
  const std::size_t row = index / columns;
  return {static_cast<double>(index % columns), static_cast<double>(row)};
}

Place on_ring(std::size_t index, std::size_t count) {
  const double turn = 2 * std::numbers::pi / static_cast<double>(count);
  const double radius = 0.5 / std::sin(turn / 2);
  const double angle = turn * static_cast<double>(index);
  return {radius * (1 + std::cos(angle)), radius * (1 + std::sin(angle))};
}

}  // namespace

std::vector<Place> sample_layout(std::size_t electrodes) {
  const auto side = static_cast<std::size_t>(std::lround(std::sqrt(electrodes)));
  std::vector<Place> places(electrodes);
  for (std::size_t index = 0; index < electrodes; ++index) {
    places[index] = side * side == electrodes ? on_grid(index, side) : on_ring(index, electrodes);
  }
  return places;
}

std::vector<Place> housing_layout(std::size_t electrodes, std::size_t samples) {
  const std::vector<Place> sample = sample_layout(electrodes / samples);
  const double pitch = std::ranges::max(sample, {}, &Place::x).x + 2;
  std::vector<Place> places;
  for (std::size_t index = 0; index < samples; ++index) {
    const Place corner = on_grid(index, 2);
    for (const Place place : sample) places.push_back({(pitch * corner.x) + place.x, (pitch * corner.y) + place.y});
  }
  return places;
}

}  // namespace electrodes
