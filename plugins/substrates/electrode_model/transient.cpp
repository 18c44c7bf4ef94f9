// RODAS (Hairer and Wanner, Solving Ordinary Differential Equations II, VI.4): implicit, L-stable and of order 4. Each
// stage is one Newton iteration, and all six share one factorisation:
//   (C / (γ h) - dI/dv) k_i = I(v + Σ a_ij k_j) + C Σ c_ij k_j / h
#include "transient.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "squarc/errors.hpp"

namespace electrodes {
namespace {

using Tableau = std::array<std::array<double, Transient::stages - 1>, Transient::stages>;
constexpr double gamma = 0.25;
constexpr Tableau a{{{},
                     {1.544},
                     {0.9466785280815826, 0.2557011698983284},
                     {3.314825187068521, 2.896124015972201, 0.9986419139977817},
                     {1.221224509226641, 6.019134481288629, 12.53708332932087, -0.6878860361058950},
                     {1.221224509226641, 6.019134481288629, 12.53708332932087, -0.6878860361058950, 1}}};
constexpr Tableau c{
    {{},
     {-5.6688},
     {-2.430093356833875, -0.2063599157091915},
     {-0.1073529058151375, -9.594562251023355, -20.47028614809616},
     {7.496443313967647, -10.24680431464352, -33.99990352819905, 11.70890893206160},
     {8.083246795921522, -7.981132988064893, -31.52159432874371, 16.31930543123136, -6.058818238834054}}};

constexpr int most_tries = 10'000;  // in one hold
// As a share of the hold. A mode far faster than a step keeps a little of its past through each, which would pass for
// memory; three steps cube that.
constexpr double longest_step = 0.34;

// Infinite if any is not a number.
double largest_magnitude(std::span<const double> values) {
  double largest = 0;
  for (const double value : values) largest = std::isnan(value) ? HUGE_VAL : std::max(largest, std::abs(value));
  return largest;
}

}  // namespace

Transient::Transient(const Circuit& circuit, std::span<const Connection> connections, double tolerance)
    : equations_(circuit, connections), tolerance_(tolerance), volts_(equations_.length()), trial_(volts_) {
  increments_.fill(volts_);
}

void Transient::hold(std::span<const double> driven, double seconds) {
  for (auto* volts : {&volts_, &trial_}) {
    std::ranges::copy(driven, std::span(*volts).subspan(equations_.unknowns()).begin());
  }
  double left = seconds;
  double step = first_step_ * seconds;
  for (int tries = 0; tries < most_tries; ++tries) {
    const double steps_left = std::ceil(left / std::min(step, longest_step * seconds));
    step = left / steps_left;
    const double error = try_step(step, steps_left == 1) / tolerance_;
    const double growth = std::clamp(0.9 / std::sqrt(std::sqrt(error)), 0.1, 10.0);
    if (error <= 1) {
      volts_.swap(trial_);
      // The next jump of the input may be far larger than this one, so its first step grows slowly.
      if (left == seconds) {
        first_step_ = std::min(longest_step, std::max(first_step_, step / seconds) * std::min(growth, 1.2));
      }
      if (steps_left == 1) return;
      left -= step;
    } else if (left == seconds) {
      first_step_ = step * growth / seconds;
    }
    step *= growth;
  }
  throw squarc::CandidateFailure("the circuit solver cannot keep to its 'tolerance'");
}

template <std::size_t Stage>
void Transient::take_stage(double step) {
  const std::span<const double> capacitances = equations_.capacitances();
  std::vector<double>& increment = increments_[Stage];
  const double rate = 1 / step;
  for (std::size_t node = 0; node < capacitances.size(); ++node) {
    double volts = volts_[node];
    double carried = 0;
    for (std::size_t earlier = 0; earlier != Stage; ++earlier) {
      volts += a[Stage][earlier] * increments_[earlier][node];
      carried += c[Stage][earlier] * increments_[earlier][node];
    }
    trial_[node] = volts;
    increment[node] = rate * capacitances[node] * carried;
  }
  equations_.add_currents(trial_, increment);
  equations_.solve(increment);
}

// Leaves the result in `trial_`, and returns its error: the last increment is what order 4 adds to order 3.
double Transient::try_step(double step, bool is_last) {
  const double rate = 1 / (gamma * step);
  equations_.linearise(volts_, rate);
  [&]<std::size_t... Stage>(std::index_sequence<Stage...>) {
    (take_stage<Stage>(step), ...);
  }(std::make_index_sequence<stages>());
  const std::span<double> error = std::span(increments_.back()).first(equations_.unknowns());
  for (std::size_t node = 0; node < error.size(); ++node) trial_[node] += error[node];
  if (!is_last) {
    // A fast mode's error dies before the reading. One backward Euler step of γh understates by how much.
    for (std::size_t node = 0; node < error.size(); ++node) error[node] *= rate * equations_.capacitances()[node];
    equations_.solve(error);
  }
  return largest_magnitude(error);
}

}  // namespace electrodes
