#pragma once

#include <cstdint>
#include <vector>

#include "squarc/matrix.hpp"

namespace squarc {

// Regression from features of a behaviour to task errors. Shared by all threads.
class Predictor {
 public:
  static constexpr const char* kind = "predictor";

  // Plain numbers, which the study stores. Change the component's version when their meaning changes.
  using Model = std::vector<double>;

  virtual ~Predictor() = default;
  // A row for each record, and a column of `errors` for each task. Features are finite, in any units, and may be
  // constant. The model depends on the arguments alone.
  [[nodiscard]] virtual Model fit(MatrixView features, MatrixView errors, std::uint64_t seed) const = 0;
  [[nodiscard]] virtual Matrix predict(const Model& model, MatrixView features) const = 0;
};

}  // namespace squarc
