// Linear readouts on standardised channels, with an intercept that is not penalised.
#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "adamw.hpp"
#include "regression.hpp"
#include "squarc/errors.hpp"
#include "squarc/numerics/blas.hpp"
#include "squarc/numerics/kernels.hpp"
#include "squarc/numerics/least_squares.hpp"
#include "squarc/plugin.hpp"

namespace readouts {
namespace {

using squarc::Examples;
using squarc::LinearModel;
using squarc::Matrix;

class StandardisedReadout : public squarc::Readout {
 public:
  LinearModel fit(const Examples& training, const Examples& validation) final {
    regression_.choose_channels(training);
    if (regression_.kept_channels() == 0) return regression_.model(Matrix(training.targets.columns, 0));
    return solve(regression_, training, validation);
  }

 private:
  virtual LinearModel solve(Regression& regression, const Examples& training, const Examples& validation) = 0;

  Regression regression_;
};

class Ridge : public StandardisedReadout {
 public:
  static constexpr const char* schema = R"({"properties": {
    "min_ridge": {"type": "number", "minimum": 1e-28, "maximum": 1e6, "default": 1e-24,
      "description": "The least penalty per training row, on standardised channels"},
    "max_ridge": {"type": "number", "minimum": 1e-28, "maximum": 1e6, "default": 10,
      "description": "The greatest penalty. Give both the same value to fix it"},
    "per_decade": {"type": "integer", "minimum": 1, "maximum": 10, "default": 1,
      "description": "Penalties tried for each factor of 10"}
  }})";

  explicit Ridge(const squarc::Json& parameters) {
    const double least = parameters.at("min_ridge");
    const double greatest = parameters.at("max_ridge");
    if (greatest < least) throw squarc::InputError("'max_ridge' is below 'min_ridge'. Set both.");
    const double decades = std::log10(greatest / least);
    const int steps = static_cast<int>(std::ceil((decades * parameters.at("per_decade").get<double>()) - 1e-9));
    for (int step = 0; step < steps; ++step) penalties_.push_back(greatest * std::pow(10, -decades * step / steps));
    penalties_.push_back(least);
  }

 private:
  LinearModel solve(Regression& regression, const Examples& training, const Examples& validation) override {
    regression.reduce(training);
    const Matrix path = squarc::ridge_path(regression.columns, regression.targets, penalties_);
    const std::vector<double> errors = squared_errors(regression.model(path), validation);
    Matrix chosen(validation.targets.columns, path.columns());
    for (std::size_t output = 0; output < chosen.rows(); ++output) {
      // A smaller penalty must gain more than rounding could, or noise would choose needlessly large weights.
      constexpr double clear_gain = 1 - 1e-6;
      std::size_t best = output * penalties_.size();
      for (std::size_t trial = best; trial < (output + 1) * penalties_.size(); ++trial) {
        if (errors[trial] < clear_gain * errors[best]) best = trial;
      }
      std::ranges::copy(path.view().row(best), chosen.row(output).begin());
    }
    return regression.model(chosen);
  }

  std::vector<double> squared_errors(const LinearModel& trials, const Examples& examples) {
    constexpr std::size_t chunk = 64;  // rows whose guesses stay in the cache
    std::vector<double> errors(trials.intercepts.size());
    for (std::size_t row = 0; row < examples.states.rows; ++row) {
      if (row % chunk == 0) {
        squarc::predict(trials, examples.states.slice(row, std::min(chunk, examples.states.rows - row)), guesses_);
      }
      const std::span<const double> guesses = guesses_.row(row % chunk);
      std::size_t first = 0;
      for (const double target : examples.targets.row(row)) {
        for (std::size_t trial = first; trial < first + penalties_.size(); ++trial) {
          errors[trial] += (guesses[trial] - target) * (guesses[trial] - target);
        }
        first += penalties_.size();
      }
    }
    return errors;
  }

  std::vector<double> penalties_;  // descending
  Matrix guesses_;
};

class PseudoInverse : public StandardisedReadout {
 public:
  static constexpr const char* schema = R"({"properties": {
    "cutoff": {"type": "number", "minimum": 1e-15, "maximum": 0.5, "default": 1e-12,
      "description": "Singular values below this share of the largest count as 0"}
  }})";

  explicit PseudoInverse(const squarc::Json& parameters) : cutoff_(parameters.at("cutoff")) {}

 private:
  LinearModel solve(Regression& regression, const Examples& training, const Examples& /*validation*/) override {
    regression.reduce(training);
    return regression.model(squarc::least_norm_solutions(regression.columns, regression.targets, cutoff_));
  }

  double cutoff_;
};

class RecursiveLeastSquares : public StandardisedReadout {
 public:
  static constexpr const char* schema = R"({"properties": {
    "forgetting": {"type": "number", "minimum": 0.9, "maximum": 1, "default": 1,
      "description": "Each row multiplies the weight of the rows before it by this"},
    "ridge": {"type": "number", "minimum": 1e-20, "maximum": 1e6, "default": 1e-8,
      "description": "The starting penalty per training row, on standardised channels"}
  }})";

  explicit RecursiveLeastSquares(const squarc::Json& parameters)
      : forgetting_(parameters.at("forgetting")), ridge_(parameters.at("ridge")) {}

 private:
  LinearModel solve(Regression& regression, const Examples& training, const Examples& /*validation*/) override {
    // Forgetting moves the means, so the intercept is learnt too, as the weight of a last, constant regressor. It is
    // so large that its penalty does not count.
    constexpr double constant = 1e4;
    std::vector<double> x(regression.kept_channels() + 1, constant);
    std::vector<double> y(training.targets.columns);
    squarc::RecursiveLeastSquares filter(x.size(), y.size(), ridge_, forgetting_);
    for (std::size_t row = 0; row < training.states.rows; ++row) {
      regression.standardise(training, row, x, y);
      filter.add(x, y);
    }
    LinearModel model = regression.model(filter.solutions());
    for (std::size_t output = 0; output < y.size(); ++output) {
      model.intercepts[output] += constant * filter.solutions().row(output).back();
    }
    return model;
  }

  double forgetting_;
  double ridge_;
};

class AdamW : public StandardisedReadout {
 public:
  static constexpr const char* schema = R"({"properties": {
    "learning_rate": {"type": "number", "exclusiveMinimum": 0, "maximum": 1, "default": 1e-4,
      "description": "About how far a batch moves each weight, on standardised channels and targets"},
    "epochs": {"type": "integer", "minimum": 1, "maximum": 100000, "default": 512,
      "description": "Passes over the training rows"},
    "batch": {"type": "integer", "minimum": 1, "maximum": 1000000, "default": 512, "unit": "rows",
      "description": "Rows for each step"},
    "weight_decay": {"type": "number", "minimum": 0, "maximum": 1, "default": 0.01,
      "description": "Each step shrinks the weights by this share of the learning rate"},
    "beta1": {"type": "number", "minimum": 0, "exclusiveMaximum": 1, "default": 0.9,
      "description": "What each step keeps of the mean gradient"},
    "beta2": {"type": "number", "minimum": 0, "exclusiveMaximum": 1, "default": 0.999,
      "description": "What each step keeps of the mean squared gradient"},
    "epsilon": {"type": "number", "minimum": 1e-30, "maximum": 1, "default": 1e-8,
      "description": "Added to the root of the mean squared gradient"},
    "seed": {"type": "integer", "minimum": 0, "default": 1, "description": "Fixes the order of the rows in each epoch"}
  }})";

  explicit AdamW(const squarc::Json& parameters)
      : settings_{parameters.at("learning_rate"), parameters.at("epochs"), parameters.at("batch"),
                  parameters.at("weight_decay"),  parameters.at("beta1"),  parameters.at("beta2"),
                  parameters.at("epsilon"),       parameters.at("seed")} {}

 private:
  LinearModel solve(Regression& regression, const Examples& training, const Examples& /*validation*/) override {
    const std::size_t rows = training.states.rows;
    Matrix x(rows, regression.kept_channels());
    Matrix y(rows, training.targets.columns);
    for (std::size_t row = 0; row < rows; ++row) regression.standardise(training, row, x.row(row), y.row(row));
    const double root = std::sqrt(rows);  // from length 1 to deviation 1
    for (double& value : x.values()) value *= root;

    Matrix solutions(y.columns(), x.columns() + 1);
    std::vector<double> target(rows);
    for (std::size_t output = 0; output < y.columns(); ++output) {
      for (std::size_t row = 0; row < rows; ++row) target[row] = y(row, output);
      std::ranges::transform(descend_absolute_error(x, target, settings_), solutions.row(output).begin(),
                             [=](double weight) { return weight * root; });
    }
    LinearModel model = regression.model(solutions);
    for (std::size_t output = 0; output < y.columns(); ++output) {
      model.intercepts[output] += solutions.row(output).back() / root;
    }
    return model;
  }

  AdamWSettings settings_;
};

template <class Implementation>
squarc_component readout(const char* name, const char* version, const char* description) {
  return squarc::component<squarc::Readout, Implementation>(
      {name, version, description, Implementation::schema, squarc::blas_platform()});
}

}  // namespace
}  // namespace readouts

SQUARC_PLUGIN(readouts::readout<readouts::Ridge>("ridge", "1",
                                                 "Ridge regression; the validation rows choose each output's penalty"),
              readouts::readout<readouts::PseudoInverse>("pseudo_inverse", "1",
                                                         "Plain least squares, with the smallest weights that fit"),
              readouts::readout<readouts::RecursiveLeastSquares>("recursive_least_squares", "1",
                                                                 "Learns one row at a time, and may forget old ones"),
              readouts::readout<readouts::AdamW>("adamw", "1", "Lowers the absolute error by AdamW, as Vibe does"))
