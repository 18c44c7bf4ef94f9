#include "core/learning/intervals.hpp"

#include <algorithm>
#include <cmath>

namespace squarc {
namespace {

constexpr std::size_t least_per_band = 200;  // leaves 10 in each tail of a 90% interval
constexpr std::size_t most_bands = 20;
constexpr double rounding = 1e-12;  // predicted + (actual - predicted) must not fall short of actual

// Sets each band's reach to leave out `tail` of its sorted residuals on each side. Returns how many are then held.
std::size_t reach(const std::vector<std::vector<double>>& bands, double tail, Intervals& intervals) {
  intervals.below.clear();
  intervals.above.clear();
  std::size_t held = 0;
  for (const std::vector<double>& residuals : bands) {
    const auto left_out = static_cast<std::size_t>(tail * static_cast<double>(residuals.size() - 1));
    const double low = std::min(residuals[left_out], 0.0);
    const double high = std::max(residuals[residuals.size() - 1 - left_out], 0.0);
    intervals.below.push_back(rounding - low);
    intervals.above.push_back(rounding + high);
    held += std::ranges::upper_bound(residuals, high) - std::ranges::lower_bound(residuals, low);
  }
  return held;
}

}  // namespace

Intervals Intervals::calibrate(std::vector<Guess> guesses, double confidence) {
  std::ranges::sort(guesses, {}, &Guess::predicted);
  const std::size_t wanted = std::clamp<std::size_t>(guesses.size() / least_per_band, 1, most_bands);
  Intervals intervals;
  std::vector<std::vector<double>> bands(1);
  for (std::size_t index = 0; index < guesses.size(); ++index) {
    const Guess& guess = guesses[index];
    const bool room_for_another = guesses.size() - index >= least_per_band;
    if (bands.back().size() >= guesses.size() / wanted && room_for_another &&
        guess.predicted > guesses[index - 1].predicted) {
      intervals.edges.push_back(guess.predicted);
      bands.emplace_back();
    }
    bands.back().push_back(guess.actual - guess.predicted);
  }
  for (std::vector<double>& residuals : bands) std::ranges::sort(residuals);

  // Clipped errors tie, so a band may hold more than its share. Bisection finds the tail that gives the right total.
  const double goal = std::ceil(confidence * static_cast<double>(guesses.size() + 1));
  double enough = 0;
  double too_much = 0.5;
  for (int halving = 0; halving < 30; ++halving) {
    const double tail = (enough + too_much) / 2;
    (static_cast<double>(reach(bands, tail, intervals)) >= goal ? enough : too_much) = tail;
  }
  reach(bands, enough, intervals);
  return intervals;
}

Prediction Intervals::around(double predicted, double clip) const {
  const std::size_t band = std::ranges::upper_bound(edges, predicted) - edges.begin();
  return {predicted, std::max(predicted - below.at(band), 0.0), std::min(predicted + above.at(band), clip)};
}

}  // namespace squarc
