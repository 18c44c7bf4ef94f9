#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "core/study/study.hpp"
#include "squarc/matrix.hpp"

namespace squarc {

// One substrate's records that have a behaviour, as a predictor sees them.
struct Cases {
  std::string substrate;
  std::vector<RecordKey> keys;
  // The metrics' values, with counts of channels as shares of all channels; last, the logarithm of the channels.
  std::vector<double> features;
  std::vector<std::vector<double>> errors;  // for each task, the clipped test errors; NaN without a score
  std::size_t width = 0;

  [[nodiscard]] MatrixView feature_rows() const { return {features.data(), keys.size(), width}; }
};

// `tasks` are names in the study's manifest.
Cases gather_cases(const Study& study, const SubstratePlan& substrate, const std::vector<std::string>& tasks,
                   double clip);

}  // namespace squarc
