// Dale's predictor (8.6.2). A model is: the number of tasks, the lowest and highest value of each feature and then of
// each task's error, and the weights of each network.
#include <algorithm>
#include <nlohmann/json.hpp>

#include "network.hpp"
#include "squarc/numerics/blas.hpp"
#include "squarc/plugin.hpp"
#include "squarc/predictor.hpp"

namespace mlp {
namespace {

using squarc::Matrix;
using squarc::MatrixView;

constexpr const char* schema = R"({"properties": {
  "hidden": {"type": "integer", "minimum": 1, "maximum": 500, "default": 100, "description": "Units of the hidden layer"},
  "epochs": {"type": "integer", "minimum": 1, "maximum": 10000, "default": 30,
    "description": "The most Levenberg-Marquardt steps"},
  "least_penalty": {"type": "number", "minimum": 1e-6, "maximum": 1000, "default": 1,
    "description": "A floor under the weight decay. The evidence takes related records for independent ones, and sets it too low"},
  "joint": {"type": "boolean", "default": false, "description": "One network for all tasks, in place of one for each"},
  "most_records": {"type": "integer", "minimum": 10, "maximum": 1000000, "default": 20000,
    "description": "Of more records than this, an even sample is used"}
}})";

// Maps a column onto [-1, 1].
struct Range {
  double lowest;
  double highest;

  [[nodiscard]] bool varies() const { return lowest < highest; }
  // Both clip: a network says nothing sound beyond what it has seen.
  [[nodiscard]] double scaled(double value) const {
    return varies() ? (2 * (std::clamp(value, lowest, highest) - lowest) / (highest - lowest)) - 1 : 0;
  }
  [[nodiscard]] double unscaled(double value) const {
    return lowest + ((std::clamp(value, -1.0, 1.0) + 1) / 2 * (highest - lowest));
  }
};

void append_ranges(MatrixView values, squarc::Predictor::Model& model) {
  for (std::size_t column = 0; column < values.columns; ++column) {
    Range range{values.data[column], values.data[column]};
    for (std::size_t row = 0; row < values.rows; ++row) {
      range = {std::min(range.lowest, values.row(row)[column]), std::max(range.highest, values.row(row)[column])};
    }
    model.insert(model.end(), {range.lowest, range.highest});
  }
}

Range range_at(const squarc::Predictor::Model& model, std::size_t column) {
  return {model.at(1 + (2 * column)), model.at(2 + (2 * column))};
}

// An even sample of the rows, without the features that were constant in training.
Matrix scaled_inputs(const squarc::Predictor::Model& model, MatrixView features, std::size_t rows) {
  std::vector<std::size_t> varying;
  for (std::size_t column = 0; column < features.columns; ++column) {
    if (range_at(model, column).varies()) varying.push_back(column);
  }
  Matrix inputs(rows, varying.size());
  for (std::size_t row = 0; row < rows; ++row) {
    std::ranges::transform(varying, inputs.row(row).begin(), [&](std::size_t column) {
      return range_at(model, column).scaled(features.row(row * features.rows / rows)[column]);
    });
  }
  return inputs;
}

class Perceptron : public squarc::Predictor {
 public:
  explicit Perceptron(const squarc::Json& parameters)
      : hidden_(parameters.at("hidden")),
        schedule_{parameters.at("epochs"), parameters.at("least_penalty")},
        most_records_(parameters.at("most_records")),
        joint_(parameters.at("joint")) {}

  [[nodiscard]] Model fit(MatrixView features, MatrixView errors, std::uint64_t seed) const override {
    Model model{static_cast<double>(errors.columns)};
    append_ranges(features, model);
    append_ranges(errors, model);
    const Matrix inputs = scaled_inputs(model, features, std::min(features.rows, most_records_));
    const Shape shape{inputs.columns(), hidden_, joint_ ? errors.columns : 1};
    for (std::size_t first = 0; first < errors.columns; first += shape.outputs) {
      Matrix targets(inputs.rows(), shape.outputs);
      for (std::size_t row = 0; row < targets.rows(); ++row) {
        for (std::size_t task = first; task < first + shape.outputs; ++task) {
          const double error = errors.row(row * errors.rows / targets.rows())[task];
          targets(row, task - first) = range_at(model, features.columns + task).scaled(error);
        }
      }
      squarc::Random random(seed);
      std::ranges::copy(train(shape, inputs, targets, schedule_, random), std::back_inserter(model));
    }
    return model;
  }

  [[nodiscard]] Matrix predict(const Model& model, MatrixView features) const override {
    const Matrix inputs = scaled_inputs(model, features, features.rows);
    const auto tasks = static_cast<std::size_t>(model.at(0));
    const Shape shape{inputs.columns(), hidden_, joint_ ? tasks : 1};
    const std::size_t header = 1 + (2 * (features.columns + tasks));
    if (model.size() != header + (tasks / shape.outputs * shape.weights())) {
      throw std::runtime_error("the stored model does not suit these features");
    }
    Matrix errors(features.rows, tasks);
    std::vector<double> units(hidden_ + 1);
    for (std::size_t row = 0; row < features.rows; ++row) {
      for (std::size_t network = 0; network * shape.outputs < tasks; ++network) {
        forward(shape, std::span(model).subspan(header + (network * shape.weights())), inputs.view().row(row), units,
                errors.row(row).subspan(network * shape.outputs, shape.outputs));
      }
      for (std::size_t task = 0; task < tasks; ++task) {
        errors(row, task) = range_at(model, features.columns + task).unscaled(errors(row, task));
      }
    }
    return errors;
  }

 private:
  std::size_t hidden_;
  Schedule schedule_;
  std::size_t most_records_;
  bool joint_;
};

}  // namespace
}  // namespace mlp

SQUARC_PLUGIN(squarc::component<squarc::Predictor, mlp::Perceptron>(
    {"mlp", "1", "A network with one hidden layer and Bayesian regularisation", mlp::schema, squarc::blas_platform()}))
