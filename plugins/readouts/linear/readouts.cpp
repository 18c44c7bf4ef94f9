// Linear readouts on standardised channels, with an intercept that is not penalised.
#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "regression.hpp"
#include "squarc/errors.hpp"
#include "squarc/numerics/blas.hpp"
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
    regression_.pose(training);
    if (regression_.columns.rows() == 0) return regression_.model(Matrix(training.targets.columns, 0));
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
  LinearModel solve(Regression& regression, const Examples& /*training*/, const Examples& validation) override {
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
  LinearModel solve(Regression& regression, const Examples& /*training*/, const Examples& /*validation*/) override {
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
    std::vector<double> x(regression.columns.rows() + 1, constant);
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
                                                                 "Learns one row at a time, and may forget old ones"))
