#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "core/learning/cases.hpp"
#include "squarc/predictor.hpp"

namespace squarc {

// Models that have each been denied one fold of the runs, run r being in fold r mod their number. Children resemble
// their parents, so only whole runs can be held out.
struct Committee {
  std::vector<std::string> trained_on;
  std::vector<Predictor::Model> models;

  // For each task, the errors of the cases, within [0, clip]. A record that it was trained on is predicted by the
  // model that did not see its run, and any other by the mean of the models.
  [[nodiscard]] std::vector<std::vector<double>> predict(const Predictor& predictor, const Cases& cases,
                                                         double clip) const;
};

// The rows of features and errors that have a score on every task, outside one fold.
struct TrainingRows {
  TrainingRows(std::span<const Cases* const> sources, std::size_t folds, std::size_t left_out);

  Matrix features;
  Matrix errors;
};

}  // namespace squarc
