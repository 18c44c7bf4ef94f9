#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace spin_ice {

// Gaussian around `mean` tesla with the relative deviation `disorder`, and made positive. One seed gives the same
// deviates at any disorder, so a small change of disorder is a small change of sample.
std::vector<double> draw_thresholds(std::size_t magnets, double mean, double disorder, std::uint64_t seed);

}  // namespace spin_ice
