#pragma once

#include <vector>

#include "apps/squarc/report/task_summary.hpp"
#include "core/levels/coverage.hpp"
#include "core/study/study.hpp"

namespace squarc {

// What the page draws for each substrate: genes, a sample of its points, progress, and the best candidates.
Json chart_data(const Study& study, const std::vector<Quality>& qualities, const Performances& performances);

}  // namespace squarc
