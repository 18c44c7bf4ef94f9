// Turns one input into one cycle of the external field.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "geometry.hpp"

namespace spin_ice {

enum class Encoding : std::uint8_t { angle_triangle, triangle, rotate };

// A quantity's values at the inputs -1 and 1.
struct Sweep {
  double first = 0;
  double last = 0;

  [[nodiscard]] double at(double input) const { return first + ((input + 1) / 2 * (last - first)); }
};

class FieldEncoder {
 public:
  FieldEncoder(Encoding encoding, std::size_t timesteps);

  // The amplitude is in tesla. The angle turns the whole cycle.
  void configure(Sweep amplitude, Sweep degrees);

  // Valid until the next call.
  std::span<const Vector2> cycle(double input);

 private:
  std::vector<Vector2> shape_;  // the cycle at amplitude 1 and angle 0
  std::vector<Vector2> fields_;
  Sweep amplitude_;
  Sweep degrees_;
};

}  // namespace spin_ice
