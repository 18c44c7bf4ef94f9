// Where the electrodes are.
#pragma once

#include <cstddef>
#include <vector>

namespace electrodes {

// In units of the distance between neighbouring electrodes.
struct Place {
  double x = 0;
  double y = 0;
};

// Of one sample: a square grid, row by row, if the count is a square; otherwise a ring. All lie at x, y >= 0.
std::vector<Place> sample_layout(std::size_t electrodes);

// Of equal samples that share the electrodes in order, side by side in rows of two.
std::vector<Place> housing_layout(std::size_t electrodes, std::size_t samples);

}  // namespace electrodes
