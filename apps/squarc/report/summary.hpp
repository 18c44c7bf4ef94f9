#pragma once

#include <vector>

#include "core/levels/coverage.hpp"
#include "core/study/manifest.hpp"

namespace squarc {

// As in schemas/summary.schema.json. `qualities` follow the manifest's substrates.
Json summarise(const Study& study, const std::vector<Quality>& qualities);

// The commonest reasons of failure, with their counts.
Json commonest(const std::map<std::string, std::size_t>& counts);

void print_ranking(const Json& summary);

}  // namespace squarc
