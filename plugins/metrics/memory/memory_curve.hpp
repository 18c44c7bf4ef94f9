#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "squarc/matrix.hpp"
#include "squarc/numerics/lagged_products.hpp"

namespace memory {

struct Protocol {
  std::size_t delays;
  std::size_t washout;  // at least `delays`
  std::size_t train_rows;
  std::size_t test_rows;
  double ridge;        // per training row
  double chi_squared;  // squared correlations up to this over test_rows are chance
};

// How well a ridge readout recalls one input series at each delay, on rows that it was not fitted to.
class MemoryCurve {
 public:
  MemoryCurve(std::span<const double> input, const Protocol& protocol);

  // Squared correlations for delays 1 to K; 0 where chance explains them. `states` are the rows after the washout.
  std::vector<double> operator()(squarc::MatrixView states);

 private:
  // Sums over one half of the rows, of centred channels.
  struct Half {
    squarc::LaggedProducts with_input;
    squarc::Matrix gram{};      // upper triangle
    squarc::Matrix products{};  // delay by channel
  };

  void sum_over(squarc::MatrixView states, std::span<const double> means, std::span<const double> units, Half& half);
  void fit_weights();

  Protocol protocol_;
  std::vector<double> signal_;
  std::vector<double> target_spreads_;  // Σ (y - mean)² over the test rows, by delay
  Half train_;
  Half test_;
  squarc::Matrix weights_;  // channel by delay
  squarc::Matrix centred_;
  squarc::Matrix workspace_;
};

// Centred, with its largest magnitude 1 unless it is constant.
std::vector<double> normalised(std::span<const double> signal);

}  // namespace memory
