#include "core/levels/drift.hpp"

#include <algorithm>

namespace squarc {

std::vector<DriftCheck> drift_checks(const Study& study, const SubstratePlan& substrate) {
  std::vector<DriftCheck> checks;
  std::vector<double> first;
  for (const Record& repeat : study.repeats(substrate.name)) {
    if (checks.empty() || checks.back().run != repeat.run) {
      first = study.load(substrate.name, repeat.run, repeat.repeats.value_or(0), 1).at(0).outcome.values;
    }
    checks.push_back({repeat.run, repeat.evaluation, {}});
    std::ranges::transform(repeat.outcome.values, first, std::back_inserter(checks.back().changes), std::minus<>());
  }
  return checks;
}

}  // namespace squarc
