#include "geometry.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "squarc/errors.hpp"
#include "squarc/recording.hpp"

namespace spin_ice {
namespace {

// A place on a grid whose columns are half a lattice spacing apart.
struct Site {
  std::size_t row;
  std::size_t column;
  int degrees;

  auto operator<=>(const Site&) const = default;
};

// Cells are two rows and `width` columns apart. Neighbouring cells share the magnets on their common edge.
struct Tiling {
  std::vector<Site> cell;
  std::size_t width = 2;
  double row_height = 0.5;
  std::size_t stagger = 0;  // columns by which every second row of cells is shifted
  int alternation = 0;      // degrees added in every second cell, as on a chessboard
};

const Tiling& tiling_of(const std::string& geometry) {
  // Multiples of this height are exact, so equal pairs of magnets are equally far apart wherever they lie.
  static const double hexagon_row = std::round(std::numbers::sqrt3 * 0x1p40) * 0x1p-41;
  static const std::map<std::string, Tiling> tilings{
      {"square_closed", {.cell = {{0, 1, 0}, {1, 0, 90}, {1, 2, 90}, {2, 1, 0}}}},
      {"pinwheel_diamond", {.cell = {{0, 1, -45}, {1, 0, 45}, {1, 2, 45}, {2, 1, -45}}}},
      {"square_open", {.cell = {{0, 0, 45}}, .alternation = 90}},
      {"pinwheel_lucky_knot", {.cell = {{0, 0, 0}}, .alternation = 90}},
      {"kagome",
       {.cell = {{0, 1, -30}, {0, 3, 30}, {1, 0, 90}, {1, 4, 90}, {2, 1, 30}, {2, 3, -30}},
        .width = 4,
        .row_height = hexagon_row,
        .stagger = 2}}};
  return tilings.at(geometry);
}

void require_few_enough(std::size_t magnets, const char* cure) {
  if (magnets <= most_magnets) return;
  throw squarc::InputError(
      fmt::format("the array has {} magnets, and at most {} are allowed. {}", magnets, most_magnets, cure));
}

squarc::Recording read_columns(const std::string& path) {
  try {
    return squarc::read_recording(path, {"x", {"y", "angle"}, {}});
  } catch (const squarc::InputError& error) {
    throw squarc::InputError(fmt::format("'table' needs numbers in the columns x, y and angle. {}", error.what()));
  }
}

}  // namespace

Vector2 direction(double degrees) {
  const auto sine = [](double angle) { return std::sin(angle * (std::numbers::pi / 180)); };
  const double signed_angle = std::remainder(degrees, 360);
  const double angle = std::abs(signed_angle);
  return {sine(90 - angle), std::copysign(sine(std::min(angle, 180 - angle)), signed_angle)};
}

Box bounding_box(std::span<const Magnet> magnets) {
  Vector2 low = magnets.front().position;
  Vector2 high = low;
  for (const auto& [position, degrees] : magnets) {
    low = {std::min(low.x, position.x), std::min(low.y, position.y)};
    high = {std::max(high.x, position.x), std::max(high.y, position.y)};
  }
  return {low, {high.x - low.x, high.y - low.y}};
}

std::vector<Magnet> lattice(const std::string& geometry, std::size_t columns, std::size_t rows) {
  const Tiling& tiling = tiling_of(geometry);
  std::vector<Site> sites;
  sites.reserve(columns * rows * tiling.cell.size());
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t column = 0; column < columns; ++column) {
      const std::size_t left = (column * tiling.width) + (row % 2 * tiling.stagger);
      const int turn = (row + column) % 2 == 1 ? tiling.alternation : 0;
      for (const Site& site : tiling.cell) {
        sites.push_back({site.row + (2 * row), site.column + left, site.degrees + turn});
      }
    }
  }
  std::ranges::sort(sites);
  sites.erase(std::ranges::unique(sites).begin(), sites.end());
  require_few_enough(sites.size(), "Lower 'size'.");

  std::vector<Magnet> magnets;
  magnets.reserve(sites.size());
  for (const Site& site : sites) {
    magnets.push_back({{site.column * 0.5, site.row * tiling.row_height}, static_cast<double>(site.degrees)});
  }
  return magnets;
}

std::vector<Magnet> read_magnets(const std::string& path) {
  const squarc::Recording table = read_columns(path);
  if (table.channels.size() != 2) throw squarc::InputError(path + ": two columns have one name. Remove one of them.");
  require_few_enough(table.input.size(), "Shorten the table.");
  const std::size_t y = table.channels[0].size() == 1 ? 0 : 1;  // they come in the file's order and letter case
  std::vector<Magnet> magnets;
  for (std::size_t row = 0; row < table.input.size(); ++row) {
    const auto values = table.states.view().row(row);
    magnets.push_back({{table.input[row], values[y]}, values[1 - y]});
  }
  return magnets;
}

}  // namespace spin_ice
