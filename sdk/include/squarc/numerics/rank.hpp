#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "squarc/matrix.hpp"

namespace squarc {

struct RankRule {
  enum class Count : std::uint8_t {
    share_of_sum,      // the fewest singular values that hold `share` of their sum
    share_of_largest,  // those above `share` of the largest
  };
  Count count = Count::share_of_sum;
  double share = 0.99;
  double noise_margin = 1.5;
};

// Effective rank, not centred. Keeps its workspace between calls.
class EffectiveRank {
 public:
  explicit EffectiveRank(RankRule rule = {}) : rule_(rule) {}

  std::size_t operator()(MatrixView states);
  // Of the mean of two responses to one input, without the singular values below noise_margin times the largest of
  // half their difference.
  std::size_t operator()(MatrixView states, MatrixView repeat);

 private:
  std::size_t count_above(MatrixView states, double floor);

  RankRule rule_;
  Matrix combined_;
  Matrix gram_;
};

}  // namespace squarc
