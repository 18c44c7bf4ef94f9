#pragma once

#include "cart.hpp"

namespace pendulum {

// The linear-quadratic regulator: about the upright, it minimises the sum of |state|² + force_cost × force² over the
// periods to come.
class Regulator {
 public:
  // Throws InputError if there is none.
  Regulator(const Cart& cart, double force_cost);

  [[nodiscard]] double force(const State& state) const;

 private:
  State gains_{};
};

}  // namespace pendulum
