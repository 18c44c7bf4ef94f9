// Minimises |e|² + penalty |w|², and after each step sets the penalty that the evidence favours:
// penalty = (γ / |w|²) / ((n - γ) / |e|²), where γ = P - penalty tr (JᵀJ + penalty I)⁻¹ counts the weights in use.
#include "network.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "squarc/numerics/blas.hpp"

namespace mlp {
namespace {

using squarc::Matrix;
using squarc::MatrixView;

constexpr double most_penalty = 1e3;  // for a target that the inputs say nothing about
constexpr double most_damping = 1e10;

double dot(std::span<const double> a, const double* b) { return std::transform_reduce(a.begin(), a.end(), b, 0.0); }

class Trainer {
 public:
  Trainer(const Shape& shape, MatrixView inputs, MatrixView targets, double least_penalty, squarc::Random& random)
      : shape_(shape), inputs_(inputs), targets_(targets), least_penalty_(least_penalty), weights_(shape.weights()) {
    // Steep units at scattered places, and a nearly flat output.
    for (std::size_t index = 0; index < weights_.size(); ++index) {
      weights_[index] = random.uniform(-1, 1) * (index < shape.hidden_weights() ? 2 : 0.01);
    }
    squared_error_ = evaluate(weights_);
  }

  // False if no step lowers the objective.
  bool step() {
    linearise();
    const double before = squared_error_ + (penalty_ * dot(weights_, weights_.data()));
    while (damping_ < most_damping) {
      Matrix change(weights_.size(), 1);
      for (std::size_t index = 0; index < weights_.size(); ++index) {
        change(index, 0) = gradient_[index] - (penalty_ * weights_[index]);
      }
      solve_with_diagonal(penalty_ + damping_, change);
      std::vector<double> tried = weights_;
      std::ranges::transform(tried, change.values(), tried.begin(), std::plus<>());
      const double error = evaluate(tried);
      if (error + (penalty_ * dot(tried, tried.data())) < before) {
        weights_ = std::move(tried);
        squared_error_ = error;
        damping_ /= 4;
        revise_penalty();
        return true;
      }
      damping_ *= 4;
    }
    return false;
  }

  [[nodiscard]] const std::vector<double>& weights() const { return weights_; }

 private:
  // Fills the last columns of basis_ with the units, 1 and the errors.
  double evaluate(std::span<const double> weights) {
    basis_.resize(inputs_.rows, shape_.hidden_weights() + shape_.hidden + 1 + shape_.outputs);
    double sum = 0;
    for (std::size_t row = 0; row < inputs_.rows; ++row) {
      const auto errors = basis_.row(row).last(shape_.outputs);
      forward(shape_, weights, inputs_.row(row), basis_.row(row).subspan(shape_.hidden_weights(), shape_.hidden + 1),
              errors);
      std::ranges::transform(targets_.row(row), errors, errors.begin(), std::minus<>());
      sum += dot(errors, errors.data());
    }
    return sum;
  }

  // Each output's Jacobian is the same basis with other factors, so one Gram matrix serves them all.
  void linearise() {
    const std::size_t shared = shape_.hidden_weights();
    for (std::size_t row = 0; row < inputs_.rows; ++row) {
      double* slopes = basis_.row(row).data();
      for (const double unit : basis_.row(row).subspan(shared, shape_.hidden)) {
        const double slope = 1 - (unit * unit);
        for (const double input : inputs_.row(row)) *slopes++ = slope * input;
        *slopes++ = slope;
      }
    }
    squarc::gram_matrix(basis_, gram_);

    curvature_ = Matrix(weights_.size(), weights_.size());
    gradient_.assign(weights_.size(), 0);
    const std::size_t width = shared + shape_.hidden + 1;
    for (std::size_t output = 0; output < shape_.outputs; ++output) {
      const std::size_t shift = output * (shape_.hidden + 1);
      const auto position = [&](std::size_t column) { return column < shared ? column : column + shift; };
      std::vector<double> factors(width, 1);
      for (std::size_t column = 0; column < shared; ++column) {
        factors[column] = weights_[shared + shift + (column / (shape_.inputs + 1))];
      }
      for (std::size_t row = 0; row < width; ++row) {
        gradient_[position(row)] += factors[row] * gram_(row, width + output);
        for (std::size_t column = row; column < width; ++column) {
          curvature_(position(row), position(column)) += factors[row] * factors[column] * gram_(row, column);
        }
      }
    }
  }

  void solve_with_diagonal(double diagonal, Matrix& right) {
    system_ = curvature_;
    for (std::size_t index = 0; index < weights_.size(); ++index) system_(index, index) += diagonal;
    squarc::solve_positive(system_, right);
  }

  void revise_penalty() {
    Matrix inverse(weights_.size(), weights_.size());
    for (std::size_t index = 0; index < weights_.size(); ++index) inverse(index, index) = 1;
    solve_with_diagonal(penalty_, inverse);
    double in_use = 0;
    for (std::size_t index = 0; index < weights_.size(); ++index) in_use += 1 - (penalty_ * inverse(index, index));
    const double freedom = std::max(static_cast<double>(targets_.values().size()) - in_use, 1.0);
    const double size = std::max(dot(weights_, weights_.data()), 1e-12);
    penalty_ = std::clamp(in_use / size * squared_error_ / freedom, least_penalty_, most_penalty);
  }

  Shape shape_;
  MatrixView inputs_;
  MatrixView targets_;
  double least_penalty_;
  std::vector<double> weights_;
  double squared_error_ = 0;
  double penalty_ = least_penalty_;
  double damping_ = 1;
  Matrix basis_;  // by row: the slope of each unit times each of its inputs, the units, 1, the errors
  Matrix gram_;
  Matrix curvature_;  // JᵀJ, upper triangle
  Matrix system_;
  std::vector<double> gradient_;  // Jᵀe
};

}  // namespace

void forward(const Shape& shape, std::span<const double> weights, std::span<const double> input,
             std::span<double> units, std::span<double> output) {
  const double* row = weights.data();
  for (std::size_t unit = 0; unit < shape.hidden; ++unit, row += shape.inputs + 1) {
    units[unit] = 1 - (2 / (std::exp(2 * (dot(input, row) + row[shape.inputs])) + 1));  // a third of tanh's time
  }
  units.back() = 1;
  for (double& value : output) {
    value = dot(units, row);
    row += units.size();
  }
}

std::vector<double> train(const Shape& shape, MatrixView inputs, MatrixView targets, const Schedule& schedule,
                          squarc::Random& random) {
  Trainer trainer(shape, inputs, targets, schedule.least_penalty, random);
  for (std::size_t epoch = 0; epoch < schedule.epochs && trainer.step();) ++epoch;
  return trainer.weights();
}

}  // namespace mlp
