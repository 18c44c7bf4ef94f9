// Where the magnets lie. Lengths are in lattice spacings.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

namespace spin_ice {

inline constexpr std::size_t most_magnets = 1'000'000;

struct Vector2 {
  double x = 0;
  double y = 0;
};

struct Magnet {
  Vector2 position;
  double degrees = 0;  // of its axis, anticlockwise from x
};

struct Box {
  Vector2 corner;  // the lower left one
  Vector2 size;
};

// The unit vector at an angle. Mirror images and quarter turns are exact, so that symmetric magnets tie exactly.
Vector2 direction(double degrees);

Box bounding_box(std::span<const Magnet> magnets);

// A named geometry of columns by rows cells, numbered row by row from the lower left.
std::vector<Magnet> lattice(const std::string& geometry, std::size_t columns, std::size_t rows);

// A magnet for each row of a table with the columns x, y and angle.
std::vector<Magnet> read_magnets(const std::string& path);

}  // namespace spin_ice
