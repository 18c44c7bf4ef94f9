#include "squarc/numerics/lagged_products.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>

#include "squarc/numerics/blas.hpp"

namespace squarc {
namespace {

// Near the minimum of 2B(T + K) + 4KT/B, and a multiple of 4 to fill BLAS's register tiles.
std::size_t best_block(std::size_t rows, std::size_t delays) {
  const double ideal = std::sqrt(2.0 * static_cast<double>(rows * delays) / static_cast<double>(rows + delays));
  return 4 * static_cast<std::size_t>(std::ceil(ideal / 4));
}

// exp(-i w sample) at the odd frequencies w = (2f + 1) pi / 2B, of which none is real, so none is a special case.
std::complex<double> phase(std::size_t frequency, std::ptrdiff_t sample, std::size_t block) {
  const auto quarter_turns = static_cast<std::ptrdiff_t>((2 * frequency) + 1) * sample;
  const auto wrapped = static_cast<double>(quarter_turns % static_cast<std::ptrdiff_t>(4 * block));
  return std::polar(1.0, -std::numbers::pi * wrapped / static_cast<double>(2 * block));
}

Matrix forward_transform(std::size_t block, std::size_t samples) {
  Matrix transform(2 * block, samples);
  for (std::size_t frequency = 0; frequency < block; ++frequency) {
    for (std::size_t sample = 0; sample < samples; ++sample) {
      const auto factor = phase(frequency, static_cast<std::ptrdiff_t>(sample), block);
      transform(2 * frequency, sample) = factor.real();
      transform((2 * frequency) + 1, sample) = factor.imag();
    }
  }
  return transform;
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
      row_blocks_((rows + block_ - 1) / block_),
      delay_blocks_((delays + block_ - 1) / block_),
      forward_(forward_transform(block_, block_)),
      last_forward_(forward_transform(block_, rows - ((row_blocks_ - 1) * block_))),
      backward_(block_, 2 * block_) {
  for (std::size_t sample = 0; sample < block_; ++sample) {
    for (std::size_t part = 0; part < 2 * block_; ++part) {
      backward_(sample, part) = forward_(part, sample) / static_cast<double>(block_);
    }
  }

  const auto block = static_cast<std::ptrdiff_t>(block_);
  const auto earliest_centre = static_cast<std::ptrdiff_t>(first - 1 - ((delay_blocks_ - 1) * block_));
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
  workspace.resize(2 * block_ * (row_blocks_ + delay_blocks_), width);
  double* const spectra = workspace.data();                            // [frequency][part][row block][channel]
  double* const mixed = spectra + (2 * block_ * row_blocks_ * width);  // [frequency][part][delay block][channel]
  products.resize(delay_blocks_ * block_, width);

  for (std::size_t index = 0; index < row_blocks_; ++index) {
    multiply(index + 1 < row_blocks_ ? forward_ : last_forward_, states.row(index * block_).data(), width, width,
             spectra + (index * width), row_blocks_ * width);
  }
  for (std::size_t frequency = 0; frequency < block_; ++frequency) {
    multiply(mixers_[frequency], spectra + (2 * frequency * row_blocks_ * width), width, width,
             mixed + (2 * frequency * delay_blocks_ * width), width);
  }
  for (std::size_t index = 0; index < delay_blocks_; ++index) {
    multiply(backward_, mixed + (index * width), delay_blocks_ * width, width, products.row(index * block_).data(),
             width);
  }
  products.resize(delays_, width);
}

}  // namespace squarc
