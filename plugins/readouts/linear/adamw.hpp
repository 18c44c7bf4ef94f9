#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "squarc/matrix.hpp"

namespace readouts {

struct AdamWSettings {
  double learning_rate;
  std::size_t epochs;
  std::size_t batch;
  double weight_decay;
  double beta1;
  double beta2;
  double epsilon;
  std::uint64_t seed;
};

// Lowers the mean of |x·w + b - y| from w = 0 and b = 0 by AdamW (Loshchilov and Hutter 2019). Steps are in units of
// the root mean square of y, and b does not decay. Returns w, then b.
std::vector<double> descend_absolute_error(squarc::MatrixView x, std::span<const double> y,
                                           const AdamWSettings& settings);

}  // namespace readouts
