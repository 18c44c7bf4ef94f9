#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "squarc/matrix.hpp"
#include "squarc/random.hpp"

namespace mlp {

// One layer of tanh units and linear outputs. Its weights are a row for each unit, then a row for each output; each
// row ends with its bias.
struct Shape {
  std::size_t inputs;
  std::size_t hidden;
  std::size_t outputs;

  [[nodiscard]] std::size_t hidden_weights() const { return hidden * (inputs + 1); }
  [[nodiscard]] std::size_t weights() const { return hidden_weights() + (outputs * (hidden + 1)); }
};

// `units` gets the hidden layer and a final 1.
void forward(const Shape& shape, std::span<const double> weights, std::span<const double> input,
             std::span<double> units, std::span<double> output);

struct Schedule {
  std::size_t epochs;
  double least_penalty;
};

// Levenberg-Marquardt with Bayesian regularisation (Foresee and Hagan 1997). Inputs and targets are of order 1.
std::vector<double> train(const Shape& shape, squarc::MatrixView inputs, squarc::MatrixView targets,
                          const Schedule& schedule, squarc::Random& random);

}  // namespace mlp
