#include "core/learning/accuracy.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <numeric>

namespace squarc {
namespace {

// Twice the mid-ranks, less their mean.
std::vector<double> ranks(std::span<const Guess> guesses, double Guess::* side) {
  std::vector<double> values(guesses.size());
  std::ranges::transform(guesses, values.begin(), side);
  std::vector<double> sorted = values;
  std::ranges::sort(sorted);
  for (double& value : values) {
    const auto [first, last] = std::ranges::equal_range(sorted, value);
    value = static_cast<double>((first - sorted.begin()) + (last - sorted.end()));
  }
  return values;
}

Json rank_correlation(std::span<const Guess> guesses) {
  const std::vector<double> predicted = ranks(guesses, &Guess::predicted);
  const std::vector<double> actual = ranks(guesses, &Guess::actual);
  const auto dot = [](const auto& a, const auto& b) { return std::inner_product(a.begin(), a.end(), b.begin(), 0.0); };
  const double lengths = std::sqrt(dot(predicted, predicted) * dot(actual, actual));
  return lengths > 0 ? Json(dot(predicted, actual) / lengths) : Json();
}

}  // namespace

std::vector<Guess> known_guesses(std::span<const double> predicted, std::span<const double> actual) {
  std::vector<Guess> guesses;
  for (std::size_t row = 0; row < actual.size(); ++row) {
    if (!std::isnan(actual[row])) guesses.push_back({predicted[row], actual[row]});
  }
  return guesses;
}

Json accuracy(std::span<const Guess> guesses) {
  if (guesses.empty()) return {};
  const auto mean_of = [&](const auto& term) {
    double sum = 0;
    for (const Guess& guess : guesses) sum += term(guess);
    return sum / static_cast<double>(guesses.size());
  };
  const double mean = mean_of([](const Guess& guess) { return guess.actual; });
  Json result{{"records", guesses.size()}};
  for (const bool of_mean : {false, true}) {
    const auto miss = [&](const Guess& guess) { return std::abs(guess.actual - (of_mean ? mean : guess.predicted)); };
    result[of_mean ? "rmse_of_mean" : "rmse"] =
        std::sqrt(mean_of([&](const Guess& guess) { return miss(guess) * miss(guess); }));
    result[of_mean ? "mae_of_mean" : "mae"] = mean_of(miss);
  }
  result["rank_correlation"] = rank_correlation(guesses);
  return result;
}

std::size_t count_held(std::span<const Guess> guesses, const Intervals& intervals, double clip) {
  return std::ranges::count_if(guesses, [&](const Guess& guess) {
    const Prediction interval = intervals.around(guess.predicted, clip);
    return interval.low <= guess.actual && guess.actual <= interval.high;
  });
}

}  // namespace squarc
