// Inverted pendulums on a cart (Vibe 7.4): equal point masses at the cart and at the top of each massless link.
#pragma once

#include <array>
#include <cstddef>

namespace pendulum {

inline constexpr std::size_t most_links = 3;

// The cart's position in metres and each link's angle from upright in radians, positive to the right; then their rates.
// What remains is 0.
using State = std::array<double, 2 * (most_links + 1)>;

struct Cart {
  std::size_t links;
  double length;   // of each link, in m
  double mass;     // kg
  double gravity;  // m/s²
  double period;   // s for which a force is held

  [[nodiscard]] std::size_t coordinates() const { return links + 1; }
  [[nodiscard]] std::size_t variables() const { return 2 * coordinates(); }

  // One period later. The force is on the cart, in newtons.
  [[nodiscard]] State advance(State state, double force) const;

  // A link is below the horizontal, or the motion is too violent to integrate.
  [[nodiscard]] bool has_fallen(const State& state) const;
};

}  // namespace pendulum
