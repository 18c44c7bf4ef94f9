#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "core/study/study.hpp"

namespace squarc {

struct Winner {
  std::size_t run;
  std::size_t evaluation;
  TaskScore score;
};

// How one substrate's records do on one task. Only the validation error chooses; the earlier record wins a tie.
struct Performance {
  std::size_t tried = 0;
  std::size_t untried = 0;                      // of the records that have a behaviour
  std::map<std::string, std::size_t> failures;  // counts by reason
  std::vector<std::vector<Winner>> leaders;     // for each run with a score, the records that beat all before them

  // Null if there are no scores.
  [[nodiscard]] const Winner* best() const;
};

// One for each of the manifest's tasks.
std::vector<Performance> assess_tasks(const Study& study, const SubstratePlan& substrate);

// The first record with a behaviour that has the lowest cost. An infinite cost rules one out.
std::optional<RecordKey> cheapest_record(const Study& study, const std::string& substrate,
                                         const std::function<double(const Record&)>& cost);

// That document, if it shows that record; or null.
Json showcase_at(const Study& study, const std::string& document, RecordKey record);

// The winner's "readout" and "figures", unless it failed when it was played again. Null if it has not been.
Json showcase_of(const Study& study, const std::string& substrate, const std::string& task, const Winner& winner);

}  // namespace squarc
