#pragma once

#include <cstddef>
#include <vector>

#include "squarc/matrix.hpp"

namespace surface {

// The category of each state, counted from 0, by k-means. It starts from the first `most` distinct states.
std::vector<double> categorise(squarc::MatrixView states, std::size_t most);

}  // namespace surface
