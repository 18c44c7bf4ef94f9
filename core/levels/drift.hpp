#pragma once

#include <cstddef>
#include <vector>

#include "core/study/study.hpp"

namespace squarc {

// A run's reference configuration, measured again before that evaluation.
struct DriftCheck {
  std::size_t run;
  std::size_t evaluation;
  std::vector<double> changes;  // of each value, since its first measurement; empty if this one failed
};

// By run, then evaluation.
std::vector<DriftCheck> drift_checks(const Study& study, const SubstratePlan& substrate);

}  // namespace squarc
