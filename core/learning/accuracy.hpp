#pragma once

#include <span>
#include <vector>

#include "core/learning/intervals.hpp"
#include "squarc/json.hpp"

namespace squarc {

// The pairs whose truth is not NaN.
std::vector<Guess> known_guesses(std::span<const double> predicted, std::span<const double> actual);

// "records", "rmse", "mae", "rank_correlation" (Spearman's; null if one side is constant), and "rmse_of_mean" and
// "mae_of_mean" for always predicting the mean of these very errors. Null without guesses.
Json accuracy(std::span<const Guess> guesses);

// How many of the truths lie in their intervals.
std::size_t count_held(std::span<const Guess> guesses, const Intervals& intervals, double clip);

}  // namespace squarc
