#pragma once

#include <algorithm>
#include <span>

namespace squarc {

// Of at least one value. Reorders them.
inline double median(std::span<double> values) {
  if (values.size() == 3) {  // the usual count of repeats, without branches
    return std::max(std::min(values[0], values[1]), std::min(std::max(values[0], values[1]), values[2]));
  }
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

}  // namespace squarc
