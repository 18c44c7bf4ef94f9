#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "squarc/numerics/kernels.hpp"
#include "squarc/readout.hpp"

namespace readouts {

// Training examples as a small problem A w ≈ b with the same solutions. Channels are centred and scaled to length 1,
// so a penalty on |w|² is one per training row on standardised channels. Constant and repeated ones are left out.
class Regression {
 public:
  // Comes first.
  void choose_channels(const squarc::Examples& training);
  [[nodiscard]] std::size_t kept_channels() const { return kept_.size(); }

  // Makes `columns` and `targets`.
  void reduce(const squarc::Examples& training);

  // A and b, as numerics/least_squares.hpp takes them. A solver may destroy them.
  squarc::Matrix columns;
  squarc::Matrix targets;

  // A row of the training examples in the problem's units.
  void standardise(const squarc::Examples& training, std::size_t row, std::span<double> x, std::span<double> y) const;

  // In the examples' own units. Each solution gives an output, and each target has as many solutions, side by side.
  [[nodiscard]] squarc::LinearModel model(squarc::MatrixView solutions) const;

 private:
  struct Channel {
    std::size_t index;
    double mean;
    double unit;
  };

  squarc::Matrix factor_;  // the kept channels, then the targets
  std::vector<Channel> kept_;
  std::vector<double> scales_;  // bring the kept channels of the factor to length 1
  std::vector<double> target_means_;
  std::size_t channels_ = 0;
};

}  // namespace readouts
