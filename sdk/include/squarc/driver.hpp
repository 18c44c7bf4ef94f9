#pragma once

#include <string>
#include <string_view>

#include "squarc/matrix.hpp"

namespace squarc {

// A configured substrate, for code that chooses each input as it goes. Any call may throw CandidateFailure.
class Driver {
 public:
  virtual ~Driver() = default;
  virtual void reset() = 0;
  // Writes a row of states for each row of input. A single column goes to every input.
  virtual void run(MatrixView input, double* states) = 0;

  // Only for a substrate with snapshots.
  virtual void save(std::string& snapshot) = 0;
  virtual void restore(std::string_view snapshot) = 0;
  // Writes the states at rest, if the substrate tells them.
  virtual void read_rest(double* /*states*/) {}

  // A row (x, y, dx, dy) for each channel; no rows for a substrate without places.
  virtual Matrix places() = 0;
};

}  // namespace squarc
