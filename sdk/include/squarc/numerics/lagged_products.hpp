#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "squarc/matrix.hpp"

namespace squarc {

// products[k][c] = Σ_t signal[first + t - 1 - k] states[t][c], for k < delays and t < rows.
//
// The delayed copies of a signal form a Toeplitz matrix. Cut into blocks of B, each block is diagonal in a Fourier
// basis of 2B points, so the product takes B(T + K) + 4KT/B multiplications a channel in place of KT.
class LaggedProducts {
 public:
  // Needs delays <= first and first + rows <= signal.size().
  LaggedProducts(std::span<const double> signal, std::size_t first, std::size_t rows, std::size_t delays);

  void apply(MatrixView states, Matrix& products, Matrix& workspace) const;

 private:
  std::size_t delays_;
  std::size_t block_;
  std::size_t row_blocks_;
  std::size_t delay_blocks_;
  // Phases are taken about a block's middle, so that the real part of its spectrum needs only the sums of mirrored
  // samples, and the imaginary part only their differences.
  std::array<Matrix, 2> forward_;   // for each part: frequency by mirrored pair
  std::array<Matrix, 2> backward_;  // the transposes, over B
  std::vector<Matrix> mixers_;      // for each frequency: (part, row block) to (part, delay block)
};

}  // namespace squarc
