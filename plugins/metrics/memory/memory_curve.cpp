// The predictions X'w are never formed: with test sums G' = X'ᵀX' and c' = X'ᵀy, r² = (w·c')² / (wᵀG'w Σ(y - mean)²).
#include "memory_curve.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "squarc/numerics/blas.hpp"
#include "squarc/numerics/kernels.hpp"

namespace memory {
namespace {

constexpr double constant_share = squarc::ColumnSummary::constant_share;

double mean(std::span<const double> values) {
  return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

}  // namespace

std::vector<double> normalised(std::span<const double> signal) {
  const auto [lowest, highest] = std::ranges::minmax(signal);
  std::vector<double> result(signal.size());
  if (lowest == highest) return result;
  const double centre = mean(signal);
  const double reach = std::max(highest - centre, centre - lowest);
  std::ranges::transform(signal, result.begin(), [=](double value) { return (value - centre) / reach; });
  return result;
}

MemoryCurve::MemoryCurve(std::span<const double> input, const Protocol& protocol)
    : protocol_(protocol),
      signal_(normalised(input)),
      train_{{signal_, protocol.washout, protocol.train_rows, protocol.delays}},
      test_{{signal_, protocol.washout + protocol.train_rows, protocol.test_rows, protocol.delays}} {
  for (std::size_t delay = 1; delay <= protocol.delays; ++delay) {
    const auto target = std::span(signal_).subspan(protocol.washout + protocol.train_rows - delay, protocol.test_rows);
    const double centre = mean(target);
    target_spreads_.push_back(std::transform_reduce(target.begin(), target.end(), 0.0, std::plus<>(),
                                                    [=](double y) { return (y - centre) * (y - centre); }));
  }
}

void MemoryCurve::sum_over(squarc::MatrixView states, std::span<const double> means, std::span<const double> units,
                           Half& half) {
  squarc::centre_columns(states, means, units, centred_);
  squarc::gram_matrix(centred_, half.gram);
  half.with_input.apply(centred_, half.products, workspace_);
}

// Ridge on standardised channels is a penalty of ridge × Σx² on each channel as it stands.
void MemoryCurve::fit_weights() {
  const std::size_t channels = train_.gram.rows();
  const double least_spread = constant_share * constant_share * static_cast<double>(protocol_.train_rows);
  weights_.resize(channels, protocol_.delays);
  for (std::size_t channel = 0; channel < channels; ++channel) {
    const bool live = train_.gram(channel, channel) > least_spread;
    for (std::size_t delay = 0; delay < protocol_.delays; ++delay) {
      weights_(channel, delay) = live ? train_.products(delay, channel) : 0;
    }
    if (live) {
      train_.gram(channel, channel) *= 1 + protocol_.ridge;
      continue;
    }
    for (std::size_t other = 0; other < channels; ++other) {
      train_.gram(channel, other) = train_.gram(other, channel) = 0;
    }
    train_.gram(channel, channel) = 1;
  }
  squarc::solve_positive(train_.gram, weights_);
}

std::vector<double> MemoryCurve::operator()(squarc::MatrixView states) {
  const squarc::MatrixView train_states = states.slice(0, protocol_.train_rows);
  const squarc::MatrixView test_states = states.slice(protocol_.train_rows, protocol_.test_rows);
  const squarc::ColumnSummary columns = squarc::summarise_columns(train_states);
  const std::vector<double> units = columns.peak_units();
  sum_over(train_states, columns.means, units, train_);
  sum_over(test_states, squarc::summarise_columns(test_states).means, units, test_);
  fit_weights();

  std::vector<double> curve(protocol_.delays);
  for (std::size_t channel = 0; channel < states.columns; ++channel) {
    for (std::size_t delay = 0; delay < curve.size(); ++delay) {
      curve[delay] += weights_(channel, delay) * test_.products(delay, channel);
    }
  }
  const std::vector<double> guess_spreads = squarc::quadratic_forms(test_.gram, weights_, workspace_);
  const double chance = protocol_.chi_squared / static_cast<double>(protocol_.test_rows);
  for (std::size_t delay = 0; delay < curve.size(); ++delay) {
    const double spreads = guess_spreads[delay] * target_spreads_[delay];
    const double squared = spreads > 0 ? curve[delay] * curve[delay] / spreads : 0;
    curve[delay] = squared > chance ? std::min(squared, 1.0) : 0;
  }
  return curve;
}

}  // namespace memory
