#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "core/study/study.hpp"

namespace squarc {

struct ValueRange {
  double min;
  double max;
};

// How much of the behaviour space a substrate's records reach (Dale 8.5.1).
struct Quality {
  std::size_t evaluations = 0;
  std::map<std::string, std::size_t> failures;     // counts by reason
  std::vector<std::size_t> coverage;               // of each run that has records
  std::size_t coverage_of_all_runs = 0;            // their union
  std::vector<ValueRange> ranges;                  // by axis; empty if all failed
  std::vector<std::size_t> marks;                  // numbers of evaluations, evenly up to the budget
  std::vector<std::vector<std::size_t>> progress;  // each run's coverage at the marks that it has reached

  [[nodiscard]] std::size_t failed() const;
  [[nodiscard]] double mean_coverage() const;
};

// floor(value / size), without the rounding error that would put 0.3 at size 0.1 in cell 2.
double voxel_index(double value, double size);

// Counts occupied voxels, on the axes and with the sizes of the study's manifest.
Quality assess_coverage(const Study& study, const SubstratePlan& substrate);

}  // namespace squarc
