#include "regulator.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "squarc/errors.hpp"

namespace pendulum {
namespace {

using Square = std::array<State, State().size()>;  // by column

double dot(const State& a, const State& b) { return std::inner_product(a.begin(), a.end(), b.begin(), 0.0); }

// Mᵀ v
State transposed_times(const Square& matrix, const State& vector) {
  State product{};
  std::ranges::transform(matrix, product.begin(), [&](const State& column) { return dot(column, vector); });
  return product;
}

// The motion is odd about the upright, so the response to a nudge is linear up to the nudge's square.
State response(const Cart& cart, State state, double force) {
  constexpr double nudge = 1e-9;
  for (double& value : state) value *= nudge;
  state = cart.advance(state, force * nudge);
  for (double& value : state) value /= nudge;
  return state;
}

}  // namespace

// For next = A state + B force, it iterates Riccati's equation in the form that keeps the cost P positive:
//   K = BᵀPA / (force_cost + BᵀPB),   P = I + force_cost KᵀK + (A - BK)ᵀ P (A - BK)
Regulator::Regulator(const Cart& cart, double force_cost) {
  constexpr int most_rounds = 1'000'000;
  constexpr double tolerance = 1e-11;
  const std::size_t size = cart.variables();
  const State push = response(cart, {}, 1);
  Square drift{};
  Square cost{};
  for (std::size_t column = 0; column < size; ++column) {
    cost[column][column] = 1;
    drift[column] = response(cart, cost[column], 0);
  }
  for (int round = 0; round < most_rounds; ++round) {
    const State weighted = transposed_times(cost, push);
    Square closed{};
    bool settled = true;
    for (std::size_t column = 0; column < size; ++column) {
      const double gain = dot(drift[column], weighted) / (force_cost + dot(push, weighted));
      settled = settled && std::abs(gain - gains_[column]) <= tolerance * std::abs(gain);
      gains_[column] = gain;
      std::ranges::transform(drift[column], push, closed[column].begin(),
                             [=](double a, double b) { return a - (b * gain); });
    }
    if (settled) return;
    const Square before = cost;
    for (std::size_t column = 0; column < size; ++column) {
      cost[column] = transposed_times(closed, transposed_times(before, closed[column]));
      for (std::size_t row = 0; row < size; ++row) cost[column][row] += force_cost * gains_[row] * gains_[column];
      cost[column][column] += 1;
    }
  }
  throw squarc::InputError("no regulator was found for this pendulum. Shorten 'period', or lengthen the links.");
}

double Regulator::force(const State& state) const { return -dot(gains_, state); }

}  // namespace pendulum
