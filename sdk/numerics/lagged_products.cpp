#include "squarc/numerics/lagged_products.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>

#include "squarc/numerics/kernels.hpp"

namespace squarc {
namespace {

std::size_t blocks(std::size_t count, std::size_t block) { return (count + block - 1) / block; }

// multiply_small needs multiples of 4 rows: half a block, and twice the number of delay blocks.
std::size_t even_blocks(std::size_t count, std::size_t block) { return 2 * blocks(count, 2 * block); }

std::size_t best_block(std::size_t rows, std::size_t delays) {
  const auto cost = [=](std::size_t block) {
    const std::size_t across = blocks(rows, block);
    const std::size_t down = even_blocks(delays, block);
    return (block * block * (across + down)) + (4 * block * across * down);
  };
  return std::ranges::min({8U, 16U, 24U, 32U, 40U, 48U, 56U, 64U}, {}, cost);
}

// exp(-i w position) at the odd frequencies w = (2f + 1) pi / 2B, of which none is real, so none is a special case.
std::complex<double> phase(std::size_t frequency, double position, std::size_t block) {
  const auto period = static_cast<double>(4 * block);
  return std::polar(1.0, -2 * std::numbers::pi * std::fmod(((2.0 * frequency) + 1) * position, period) / period);
}

// Σ_m signal[centre - m] exp(-i w m) over |m| < B. Samples off the ends meet only padding, and count as 0.
std::complex<double> window_spectrum(std::span<const double> signal, std::ptrdiff_t centre,
                                     std::span<const std::complex<double>> phases) {
  std::complex<double> sum = 0;
  std::ptrdiff_t index = centre + (std::ssize(phases) / 2);
  for (const auto& factor : phases) {
    if (index >= 0 && index < std::ssize(signal)) sum += signal[index] * factor;
    --index;
  }
  return sum;
}

}  // namespace

LaggedProducts::LaggedProducts(std::span<const double> signal, std::size_t first, std::size_t rows, std::size_t delays)
    : delays_(delays),
      block_(best_block(rows, delays)),
      row_blocks_(blocks(rows, block_)),
      delay_blocks_(even_blocks(delays, block_)) {
  forward_.fill(Matrix(block_, block_ / 2));
  backward_.fill(Matrix(block_ / 2, block_));
  for (std::size_t frequency = 0; frequency < block_; ++frequency) {
    for (std::size_t pair = 0; pair < block_ / 2; ++pair) {
      const auto factor = phase(frequency, pair - ((block_ - 1.0) / 2), block_);
      for (const std::size_t part : {0, 1}) {
        forward_[part](frequency, pair) = part == 0 ? factor.real() : factor.imag();
        backward_[part](pair, frequency) = forward_[part](frequency, pair) / block_;
      }
    }
  }

  const auto block = static_cast<std::ptrdiff_t>(block_);
  const auto earliest_centre =
      static_cast<std::ptrdiff_t>(first) - 1 - (static_cast<std::ptrdiff_t>(delay_blocks_ - 1) * block);
  std::vector<std::complex<double>> spectra(row_blocks_ + delay_blocks_ - 1);  // one for each diagonal of blocks
  for (std::size_t frequency = 0; frequency < block_; ++frequency) {
    std::vector<std::complex<double>> phases;
    for (std::ptrdiff_t lag = 1 - block; lag < block; ++lag) phases.push_back(phase(frequency, lag, block_));
    for (std::ptrdiff_t diagonal = 0; diagonal < std::ssize(spectra); ++diagonal) {
      spectra[diagonal] = window_spectrum(signal, earliest_centre + (diagonal * block), phases);
    }
    Matrix& mixer = mixers_.emplace_back(2 * delay_blocks_, 2 * row_blocks_);
    for (std::size_t to = 0; to < delay_blocks_; ++to) {
      for (std::size_t from = 0; from < row_blocks_; ++from) {
        const auto factor = spectra[from + delay_blocks_ - 1 - to];
        mixer(to, from) = mixer(delay_blocks_ + to, row_blocks_ + from) = factor.real();
        mixer(to, row_blocks_ + from) = -factor.imag();
        mixer(delay_blocks_ + to, from) = factor.imag();
      }
    }
  }
}

void LaggedProducts::apply(MatrixView states, Matrix& products, Matrix& workspace) const {
  const std::size_t width = states.columns;
  const std::size_t half = block_ / 2;
  const std::size_t spectrum_rows = 2 * block_ * row_blocks_;
  workspace.resize(1 + block_ + spectrum_rows + (2 * block_ * delay_blocks_), width);
  const Rows<double> rows{workspace.data(), width};
  const double* const zeros = rows[0];
  std::fill_n(rows[0], width, 0);
  const Rows<double> folded{rows[1], width};                // [part][mirrored pair]
  const Rows<double> spectra{folded[block_], width};        // [frequency][part][row block]
  const Rows<double> mixed{spectra[spectrum_rows], width};  // [frequency][part][delay block]
  products.resize(delay_blocks_ * block_, width);

  const auto state = [&](std::size_t row) { return row < states.rows ? states.row(row).data() : zeros; };
  for (std::size_t index = 0; index < row_blocks_; ++index) {
    for (std::size_t pair = 0; pair < half; ++pair) {
      butterfly(state((index * block_) + pair), state(((index + 1) * block_) - 1 - pair), folded[pair],
                folded[half + pair], width);
    }
    for (const std::size_t part : {0, 1}) {
      multiply_small(forward_[part], {folded[part * half], width},
                     {spectra[(part * row_blocks_) + index], 2 * row_blocks_ * width}, width);
    }
  }
  for (std::size_t frequency = 0; frequency < block_; ++frequency) {
    multiply_small(mixers_[frequency], {spectra[2 * frequency * row_blocks_], width},
                   {mixed[2 * frequency * delay_blocks_], width}, width);
  }
  for (std::size_t index = 0; index < blocks(delays_, block_); ++index) {
    for (const std::size_t part : {0, 1}) {
      multiply_small(backward_[part], {mixed[(part * delay_blocks_) + index], 2 * delay_blocks_ * width},
                     {folded[part * half], width}, width);
    }
    for (std::size_t pair = 0; pair < half; ++pair) {
      butterfly(folded[pair], folded[half + pair], products.row((index * block_) + pair).data(),
                products.row(((index + 1) * block_) - 1 - pair).data(), width);
    }
  }
  products.resize(delays_, width);
}

}  // namespace squarc
