#include "adamw.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "squarc/random.hpp"

namespace readouts {
namespace {

void batch_gradient(squarc::MatrixView x, std::span<const double> y, std::span<const std::uint32_t> batch,
                    std::span<const double> weights, std::span<double> gradient) {
  std::ranges::fill(gradient, 0);
  for (const std::uint32_t index : batch) {
    const std::span<const double> row = x.row(index);
    const double error = std::transform_reduce(row.begin(), row.end(), weights.begin(), weights.back()) - y[index];
    if (error == 0) continue;
    const double slope = std::copysign(1.0 / batch.size(), error);
    for (std::size_t channel = 0; channel < row.size(); ++channel) gradient[channel] += slope * row[channel];
    gradient.back() += slope;
  }
}

}  // namespace

std::vector<double> descend_absolute_error(squarc::MatrixView x, std::span<const double> y,
                                           const AdamWSettings& settings) {
  const double unit = std::sqrt(std::inner_product(y.begin(), y.end(), y.begin(), 0.0) / y.size());
  std::vector<double> weights(x.columns + 1);
  std::vector<double> gradient(weights.size());
  std::vector<double> means(weights.size());
  std::vector<double> squares(weights.size());
  squarc::Random random(settings.seed);
  double steps = 0;
  for (std::size_t epoch = 0; epoch < settings.epochs; ++epoch) {
    const std::vector<std::uint32_t> order = random.permutation(x.rows);
    for (std::size_t first = 0; first < x.rows; first += settings.batch) {
      batch_gradient(x, y, std::span(order).subspan(first, std::min(settings.batch, x.rows - first)), weights,
                     gradient);
      ++steps;
      const double mean_bias = 1 - std::pow(settings.beta1, steps);
      const double square_bias = 1 - std::pow(settings.beta2, steps);
      for (std::size_t index = 0; index < weights.size(); ++index) {
        means[index] = std::lerp(gradient[index], means[index], settings.beta1);
        squares[index] = std::lerp(gradient[index] * gradient[index], squares[index], settings.beta2);
        const double step = means[index] / mean_bias / (std::sqrt(squares[index] / square_bias) + settings.epsilon);
        const double decay = index < x.columns ? settings.weight_decay * weights[index] : 0;
        weights[index] -= settings.learning_rate * ((unit * step) + decay);
      }
    }
  }
  return weights;
}

}  // namespace readouts
