#include "encoder.hpp"

#include <algorithm>

namespace spin_ice {
namespace {

// 0, 1, 0, -1 after 0, 1, 2, 3 quarters of a cycle.
double triangle_wave(double quarters) { return quarters < 3 ? std::min(quarters, 2 - quarters) : quarters - 4; }

}  // namespace

FieldEncoder::FieldEncoder(Encoding encoding, std::size_t timesteps) : fields_(timesteps) {
  for (std::size_t step = 0; step < timesteps; ++step) {
    const double quarters = 4.0 * step / timesteps;
    shape_.push_back(encoding == Encoding::rotate ? direction(90 * quarters) : Vector2{triangle_wave(quarters), 0});
  }
}

void FieldEncoder::configure(Sweep amplitude, Sweep degrees) {
  amplitude_ = amplitude;
  degrees_ = degrees;
}

std::span<const Vector2> FieldEncoder::cycle(double input) {
  const double amplitude = amplitude_.at(input);
  const Vector2 turn = direction(degrees_.at(input));
  std::ranges::transform(shape_, fields_.begin(), [=](Vector2 point) {
    return Vector2{amplitude * ((turn.x * point.x) - (turn.y * point.y)),
                   amplitude * ((turn.y * point.x) + (turn.x * point.y))};
  });
  return fields_;
}

}  // namespace spin_ice
