#include "squarc/graphs/calibration.hpp"

#include <algorithm>

namespace squarc {
namespace {

// Drawing a long engineered pattern costs far more than playing it, so after this many it draws among those.
constexpr std::size_t most_patterns = 100'000;

}  // namespace

Calibration calibrate(const StateGraph& graph, const PatternSet& patterns, std::size_t trials, std::uint64_t seed) {
  Random random(derive_seed(seed, patterns.properties.name()));
  std::vector<Pattern> drawn;
  const auto draw = [&] {
    return drawn.size() < most_patterns ? drawn.emplace_back(patterns.draw(random)) : drawn[random.below(drawn.size())];
  };
  const auto in_leaf = [&](Node node) { return graph.regions()[graph.region_of(node)].leaf; };

  Calibration calibration;
  for (std::size_t trial = 0; trial < trials; ++trial) {
    Node node = 0;
    std::size_t steps = 0;
    while (!in_leaf(node) && steps < most_calibration_steps) {
      const Pattern pattern = draw();
      for (std::size_t bit = 0; bit < pattern.length && !in_leaf(node); ++bit, ++steps) {
        node = graph.next(node)[pattern[bit]];
      }
    }
    if (!in_leaf(node)) continue;
    calibration.steps.push_back(steps);
    ++calibration.arrivals[graph.region_of(node)];
  }
  std::ranges::sort(calibration.steps);
  return calibration;
}

}  // namespace squarc
