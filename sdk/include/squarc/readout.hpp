#pragma once

#include <vector>

#include "squarc/matrix.hpp"

namespace squarc {

// Rows of states, and what the readout should give for each.
struct Examples {
  MatrixView states;
  MatrixView targets;
};

// output = states × weights + intercepts
struct LinearModel {
  Matrix weights;  // channel by output
  std::vector<double> intercepts;
};

// Trains a linear model. One thread uses it, so it may keep workspaces, but a fit never depends on an earlier one.
class Readout {
 public:
  static constexpr const char* kind = "readout";

  virtual ~Readout() = default;
  // Fits to `training`. `validation` may only choose among such fits. All values are finite.
  virtual LinearModel fit(const Examples& training, const Examples& validation) = 0;
};

}  // namespace squarc
