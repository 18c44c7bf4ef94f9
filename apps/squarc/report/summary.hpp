#pragma once

#include <vector>

#include "core/levels/coverage.hpp"
#include "core/study/manifest.hpp"

namespace squarc {

// As in schemas/summary.schema.json. `qualities` follow the manifest's substrates.
Json summarise(const Manifest& manifest, const std::vector<Quality>& qualities);

void print_ranking(const Json& summary);

}  // namespace squarc
