// The part of the summary about tasks and their prediction.
#pragma once

#include <vector>

#include "core/levels/performance.hpp"

namespace squarc {

// By substrate, then task.
using Performances = std::vector<std::vector<Performance>>;

// Adds "tasks", "learning" and "application", as in schemas/summary.schema.json.
void summarise_tasks(const Study& study, const Performances& performances, Json& summary);

void print_tasks(const Json& summary);
// On standard error.
void print_task_notes(const Manifest& manifest);

}  // namespace squarc
