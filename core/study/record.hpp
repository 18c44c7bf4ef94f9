#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "squarc/genome.hpp"

namespace squarc {

// What measuring one candidate gave. A failure has a reason and no numbers.
struct Outcome {
  std::string failure;
  std::vector<double> values;              // in the order of Manifest::values
  std::vector<std::vector<float>> curves;  // in the order of Manifest::curves

  [[nodiscard]] bool failed() const { return !failure.empty(); }
};

struct Record {
  std::string substrate;
  std::size_t run = 0;
  std::size_t evaluation = 0;
  std::shared_ptr<const Genome> genome;
  Outcome outcome;
};

}  // namespace squarc
