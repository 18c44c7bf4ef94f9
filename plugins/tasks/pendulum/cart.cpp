#include "cart.hpp"

#include <algorithm>
#include <boost/numeric/odeint/stepper/runge_kutta4.hpp>
#include <cmath>
#include <numbers>

namespace pendulum {
namespace {

constexpr double longest_step = 0.005;  // s

using Coordinates = std::array<double, most_links + 1>;

// Lagrange's equations, inertia × accelerations = forces.
struct Equations {
  std::array<Coordinates, most_links + 1> inertia{};
  Coordinates forces{};
};

// With μ(i) the mass that link i carries, l its length, θ its angle and ω its rate:
//   μ(0) x'' + Σ μ(j) l cos θj θj'' = F + Σ μ(j) l sin θj ωj²
//   μ(i) l cos θi x'' + Σ μ(max(i, j)) l² cos(θi - θj) θj'' = μ(i) g l sin θi - Σ μ(max(i, j)) l² sin(θi - θj) ωj²
Equations equations_at(const Cart& cart, const State& state, double force) {
  const std::size_t count = cart.coordinates();
  const auto carried = [&](std::size_t link) { return cart.mass * (count - link); };
  const auto spin = [&](std::size_t link) { return state[count + link] * state[count + link]; };
  Coordinates across{};  // l sin θ
  Coordinates up{};      // l cos θ
  for (std::size_t i = 1; i < count; ++i) {
    across[i] = cart.length * std::sin(state[i]);
    up[i] = cart.length * std::cos(state[i]);
  }
  Equations equations;
  auto& [inertia, forces] = equations;
  inertia[0][0] = carried(0);
  forces[0] = force;
  for (std::size_t i = 1; i < count; ++i) {
    inertia[0][i] = inertia[i][0] = carried(i) * up[i];
    forces[0] += carried(i) * across[i] * spin(i);
    forces[i] = carried(i) * cart.gravity * across[i];
    for (std::size_t j = 1; j < count; ++j) {
      const double shared = carried(std::max(i, j));
      inertia[i][j] = shared * ((up[i] * up[j]) + (across[i] * across[j]));
      forces[i] -= shared * ((across[i] * up[j]) - (up[i] * across[j])) * spin(j);
    }
  }
  return equations;
}

// Gauss-Jordan, without pivots as the inertia is positive definite. At this size a call of LAPACK would cost more.
Coordinates accelerations(Equations equations, std::size_t count) {
  auto& [inertia, forces] = equations;
  for (std::size_t pivot = 0; pivot < count; ++pivot) {
    for (std::size_t row = 0; row < count; ++row) {
      if (row == pivot) continue;
      const double factor = inertia[row][pivot] / inertia[pivot][pivot];
      for (std::size_t column = pivot; column < count; ++column) {
        inertia[row][column] -= factor * inertia[pivot][column];
      }
      forces[row] -= factor * forces[pivot];
    }
  }
  for (std::size_t row = 0; row < count; ++row) forces[row] /= inertia[row][row];
  return forces;
}

}  // namespace

State Cart::advance(State state, double force) const {
  const auto motion = [&](const State& now, State& rates, double /*time*/) {
    const Coordinates second = accelerations(equations_at(*this, now, force), coordinates());
    rates = {};
    for (std::size_t index = 0; index < coordinates(); ++index) {
      rates[index] = now[coordinates() + index];
      rates[coordinates() + index] = second[index];
    }
  };
  boost::numeric::odeint::runge_kutta4<State> stepper;
  const auto steps = static_cast<int>(std::ceil(period / longest_step));
  for (int step = 0; step < steps; ++step) stepper.do_step(motion, state, 0.0, period / steps);
  return state;
}

bool Cart::has_fallen(const State& state) const {
  const auto is_up = [](double angle) { return std::abs(angle) < std::numbers::pi / 2; };
  return !std::all_of(&state[1], &state[coordinates()], is_up) ||
         !std::ranges::all_of(state, [](double value) { return std::isfinite(value); });
}

}  // namespace pendulum
