#include "thresholds.hpp"

#include <algorithm>
#include <boost/random/normal_distribution.hpp>
#include <cmath>

#include "ice.hpp"
#include "squarc/random.hpp"

namespace spin_ice {

std::vector<double> draw_thresholds(std::size_t magnets, double mean, double disorder, std::uint64_t seed) {
  squarc::Random random(squarc::derive_seed(seed, "disorder"));
  boost::random::normal_distribution<double> normal(mean, mean * disorder);
  std::vector<double> thresholds(magnets);
  for (double& threshold : thresholds) {
    threshold = std::clamp(std::abs(normal(random)), least_threshold, greatest_threshold);
  }
  return thresholds;
}

}  // namespace spin_ice
