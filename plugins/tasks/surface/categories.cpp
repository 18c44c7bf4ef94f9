#include "categories.hpp"

#include <algorithm>
#include <numeric>

#include "squarc/dataset.hpp"
#include "squarc/numerics/kernels.hpp"

namespace surface {
namespace {

using squarc::Matrix;
using squarc::MatrixView;

constexpr std::size_t most_rounds = 50;

std::vector<std::size_t> first_distinct(MatrixView states, std::size_t most) {
  std::vector<std::size_t> rows;
  for (std::size_t row = 0; row < states.rows && rows.size() < most; ++row) {
    const auto repeated = [&](std::size_t earlier) { return std::ranges::equal(states.row(earlier), states.row(row)); };
    if (std::ranges::none_of(rows, repeated)) rows.push_back(row);
  }
  return rows;
}

// The centre c nearest to x has the largest x·c - |c|² / 2, which is linear in x.
std::vector<double> nearest_centres(MatrixView states, MatrixView centres) {
  squarc::LinearModel nearness{{centres.columns, centres.rows}, {}};
  for (std::size_t index = 0; index < centres.rows; ++index) {
    const auto centre = centres.row(index);
    for (std::size_t channel = 0; channel < centre.size(); ++channel) {
      nearness.weights(channel, index) = centre[channel];
    }
    nearness.intercepts.push_back(-std::inner_product(centre.begin(), centre.end(), centre.begin(), 0.0) / 2);
  }
  Matrix scores;
  squarc::predict(nearness, states, scores);
  std::vector<double> nearest(states.rows);
  for (std::size_t row = 0; row < states.rows; ++row) {
    nearest[row] = std::ranges::max_element(scores.row(row)) - scores.row(row).begin();
  }
  return nearest;
}

// As running means, so a centre without states stays where it is.
void move_centres(MatrixView states, const std::vector<double>& categories, Matrix& centres) {
  std::vector<double> counts(centres.rows());
  for (std::size_t row = 0; row < states.rows; ++row) {
    const auto category = static_cast<std::size_t>(categories[row]);
    const double share = 1 / ++counts[category];
    std::ranges::transform(centres.row(category), states.row(row), centres.row(category).begin(),
                           [=](double mean, double value) { return mean + (share * (value - mean)); });
  }
}

}  // namespace

std::vector<double> categorise(MatrixView states, std::size_t most) {
  Matrix centres = squarc::pick_rows(states, first_distinct(states, most));
  std::vector<double> categories;
  for (std::size_t round = 0; round < most_rounds; ++round) {
    std::vector<double> nearest = nearest_centres(states, centres);
    if (nearest == categories) break;
    categories = std::move(nearest);
    move_centres(states, categories, centres);
  }
  return categories;
}

}  // namespace surface
