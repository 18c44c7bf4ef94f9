#include "core/learning/committee.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace squarc {

std::vector<std::vector<double>> Committee::predict(const Predictor& predictor, const Cases& cases, double clip) const {
  const bool seen = std::ranges::count(trained_on, cases.substrate) > 0;
  const std::size_t rows = cases.keys.size();
  std::vector<std::vector<double>> errors(cases.errors.size(), std::vector<double>(rows));
  for (std::size_t fold = 0; fold < models.size() && rows > 0; ++fold) {
    const Matrix predicted = predictor.predict(models[fold], cases.feature_rows());
    if (predicted.rows() != rows || predicted.columns() != errors.size() ||
        !std::ranges::all_of(predicted.view().values(), [](double value) { return std::isfinite(value); })) {
      throw std::runtime_error("the predictor did not give a finite error for each record and task");
    }
    for (std::size_t row = 0; row < rows; ++row) {
      if (seen && cases.keys[row].run % models.size() != fold) continue;
      for (std::size_t task = 0; task < errors.size(); ++task) {
        errors[task][row] += predicted.view().row(row)[task] / static_cast<double>(seen ? 1 : models.size());
      }
    }
  }
  for (std::vector<double>& column : errors) {
    for (double& error : column) error = std::clamp(error, 0.0, clip);
  }
  return errors;
}

TrainingRows::TrainingRows(std::span<const Cases* const> sources, std::size_t folds, std::size_t left_out) {
  for (const Cases* source : sources) {
    for (std::size_t row = 0; row < source->keys.size(); ++row) {
      const auto unscored = [&](const std::vector<double>& column) { return std::isnan(column[row]); };
      if (source->keys[row].run % folds == left_out || std::ranges::any_of(source->errors, unscored)) continue;
      const std::size_t next = features.rows();
      features.resize(next + 1, source->width);
      errors.resize(next + 1, source->errors.size());
      std::ranges::copy(source->feature_rows().row(row), features.row(next).begin());
      for (std::size_t task = 0; task < errors.columns(); ++task) errors(next, task) = source->errors[task][row];
    }
  }
}

}  // namespace squarc
