// The network's update, in vector code chosen for this CPU at run time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "squarc/matrix.hpp"
#include "weights.hpp"

namespace esn {

enum class Activation : std::uint8_t { tanh, sigmoid, relu, identity };

// x = (1 - leak) x + leak f(weight_scale W x + W_in u + bias)
struct Network {
  std::size_t nodes = 0;
  Weights weights;
  double weight_scale = 1;
  squarc::Matrix input_weights;  // input by padded node
  std::vector<double> bias;      // padded
  double leak = 1;
  Activation activation = Activation::tanh;
};

struct State {
  explicit State(std::size_t nodes) : x(padded(nodes)), sums(x.size()), last_row(x.size()) {}

  std::vector<double> x;
  std::vector<double> sums;      // workspace for W x
  std::vector<double> last_row;  // workspace
};

// Takes a step for each row of `input`, and writes the nodes after each as a row of `states`.
void advance(const Network& network, State& state, squarc::MatrixView input, double* states);

// Doubles in one vector.
std::size_t lanes();

// Such as "Highway AVX2".
const char* vector_platform();

}  // namespace esn
