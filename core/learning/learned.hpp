// The part of the study's learning document that makes predictions.
#pragma once

#include <nlohmann/json.hpp>

#include "core/learning/committee.hpp"
#include "core/learning/extent.hpp"
#include "core/learning/intervals.hpp"

namespace squarc {

struct Learned {
  Committee committee;
  std::vector<Intervals> intervals;  // by task
  Extent extent;
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Committee, trained_on, models)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Intervals, edges, below, above)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Extent, lowest, highest, divisions, cells)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Learned, committee, intervals, extent)

}  // namespace squarc
