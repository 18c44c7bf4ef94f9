#pragma once

#include "core/study/study.hpp"

namespace squarc {

// Evaluates a study, prints its ranking, and writes summary.json and report.html beside it.
void publish(const Study& study);

}  // namespace squarc
