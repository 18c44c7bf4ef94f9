#include "regression.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "squarc/numerics/least_squares.hpp"

namespace readouts {
namespace {

constexpr double constant_share = squarc::ColumnSummary::constant_share;
// Columns of length 1 whose entries all agree within this differ only by rounding.
constexpr double repeat_tolerance = 1e-13;

// Writes (x - means) × units, transposed, from row `first` of `columns` on.
void centre_transposed(squarc::MatrixView x, std::span<const double> means, std::span<const double> units,
                       squarc::Matrix& columns, std::size_t first) {
  constexpr std::size_t chunk = 16;  // rows that stay in the first cache
  for (std::size_t top = 0; top < x.rows; top += chunk) {
    const squarc::MatrixView rows = x.slice(top, std::min(chunk, x.rows - top));
    for (std::size_t column = 0; column < x.columns; ++column) {
      const double mean = means[column];
      const double unit = units[column];
      double* const out = &columns(first + column, top);
      for (std::size_t row = 0; row < rows.rows; ++row) out[row] = (rows.row(row)[column] - mean) * unit;
    }
  }
}

// Whether a × scale_a is b × scale_b, or its negative.
bool repeats(std::span<const double> a, double scale_a, std::span<const double> b, double scale_b) {
  return std::ranges::any_of(std::array{scale_b, -scale_b}, [&](double scale) {
    return std::ranges::equal(
        a, b, [=](double x, double y) { return std::abs((x * scale_a) - (y * scale)) < repeat_tolerance; });
  });
}

}  // namespace

void Regression::choose_channels(const squarc::Examples& training) {
  channels_ = training.states.columns;
  const squarc::ColumnSummary summary = squarc::summarise_columns(training.states);
  target_means_ = squarc::summarise_columns(training.targets).means;
  const std::vector<double> units = summary.peak_units();
  factor_.resize(channels_ + training.targets.columns, training.states.rows);
  centre_transposed(training.states, summary.means, units, factor_, 0);

  kept_.clear();
  scales_.clear();
  for (std::size_t channel = 0; channel < channels_; ++channel) {
    const std::span<const double> column = factor_.row(channel);
    const double length = std::sqrt(std::transform_reduce(column.begin(), column.end(), column.begin(), 0.0));
    if (length <= constant_share * std::sqrt(column.size())) continue;
    const double scale = 1 / length;
    std::size_t earlier = 0;
    while (earlier < kept_.size() && !repeats(factor_.row(earlier), scales_[earlier], column, scale)) ++earlier;
    if (earlier < kept_.size()) continue;
    if (kept_.size() < channel) std::ranges::copy(column, factor_.row(kept_.size()).begin());
    kept_.push_back({channel, summary.means[channel], units[channel] * scale});
    scales_.push_back(scale);
  }
}

void Regression::reduce(const squarc::Examples& training) {
  const std::size_t outputs = training.targets.columns;
  factor_.resize(kept_.size() + outputs, training.states.rows);
  centre_transposed(training.targets, target_means_, std::vector<double>(outputs, 1), factor_, kept_.size());
  squarc::reduce_to_triangle(factor_);

  columns.resize(kept_.size(), factor_.columns());
  for (std::size_t place = 0; place < kept_.size(); ++place) {
    std::ranges::transform(factor_.row(place), columns.row(place).begin(),
                           [&](double value) { return value * scales_[place]; });
  }
  targets.resize(outputs, factor_.columns());
  std::ranges::copy(factor_.view().slice(kept_.size(), outputs).values(), targets.data());
}

void Regression::standardise(const squarc::Examples& training, std::size_t row, std::span<double> x,
                             std::span<double> y) const {
  const std::span<const double> states = training.states.row(row);
  std::ranges::transform(kept_, x.begin(),
                         [&](const Channel& channel) { return (states[channel.index] - channel.mean) * channel.unit; });
  std::ranges::transform(training.targets.row(row), target_means_, y.begin(), std::minus<>());
}

squarc::LinearModel Regression::model(squarc::MatrixView solutions) const {
  squarc::LinearModel model{{channels_, solutions.rows}, std::vector<double>(solutions.rows)};
  for (std::size_t output = 0; output < solutions.rows; ++output) {
    double& intercept = model.intercepts[output] = target_means_[output * target_means_.size() / solutions.rows];
    for (std::size_t place = 0; place < kept_.size(); ++place) {
      const Channel& channel = kept_[place];
      const double weight = model.weights(channel.index, output) = solutions.row(output)[place] * channel.unit;
      intercept -= weight * channel.mean;
    }
  }
  return model;
}

}  // namespace readouts
