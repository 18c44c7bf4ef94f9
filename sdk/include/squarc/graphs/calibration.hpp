// Warming up: playing patterns from rest until the state lies in a leaf (Vibe appendix C, IV-A).
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "squarc/graphs/patterns.hpp"
#include "squarc/graphs/state_graph.hpp"

namespace squarc {

// A set of patterns may never lead out of some component, so a trial gives up after this many bits.
inline constexpr std::size_t most_calibration_steps = 100'000;

// Of the trials that arrived.
struct Calibration {
  std::vector<std::size_t> steps;                 // bits played, ascending
  std::map<std::uint32_t, std::size_t> arrivals;  // by region
};

// Patterns are drawn with replacement. A trial ends at the bit that enters a leaf, which may be a single state.
Calibration calibrate(const StateGraph& graph, const PatternSet& patterns, std::size_t trials, std::uint64_t seed);

}  // namespace squarc
