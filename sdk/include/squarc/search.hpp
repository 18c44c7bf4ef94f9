#pragma once

#include <unistd.h>

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "squarc/errors.hpp"
#include "squarc/genome.hpp"

namespace squarc {

struct SearchProblem {
  GenomeLayout layout;
  std::size_t axes = 0;  // the length of a behaviour
  std::uint64_t seed = 0;
  bool has_objective = false;  // trials have an error, which the search is to lower

  void require_objective(const std::string& search) const {
    if (has_objective) return;
    throw InputError("'" + search + "' optimises for a task. Name one as the exploration's 'objective'.");
  }

  // `count` genomes must fit in this machine's memory. `cure` names the parameters that set it.
  void require_room(std::size_t count, const std::string& cure) const {
    const std::size_t needed = count * ((layout.array_count * sizeof(float)) + (layout.scalar_count * sizeof(double)));
    const auto memory = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
    if (needed <= memory) return;
    throw InputError(std::to_string(count) + " genomes need " + std::to_string(needed >> 30U) +
                     " GiB, but this machine has " + std::to_string(memory >> 30U) + ". Lower " + cure +
                     ", or use a smaller substrate.");
  }
};

struct Trial {
  std::shared_ptr<const Genome> genome;
  std::vector<double> behaviour;  // finite; empty if the candidate failed
  std::optional<double> error{};  // on the objective's validation rows; nothing if that or the candidate failed

  [[nodiscard]] bool failed() const { return behaviour.empty(); }
  // The error, with a failure worse than any.
  [[nodiscard]] double loss() const { return error.value_or(std::numeric_limits<double>::infinity()); }
};

// One run of a search. Calls alternate, ask first, and never overlap.
//
// What it asks must depend only on the problem, its parameters and what it was told. A study resumes by telling a new
// search the stored trials, so a search has no state to save.
class Search {
 public:
  static constexpr const char* kind = "search";

  virtual ~Search() = default;
  // Called once, first. Throws InputError if the parameters do not suit the problem.
  virtual void start(const SearchProblem& problem) = 0;
  // At least one candidate. The budget may end within a batch.
  virtual std::vector<Genome> ask() = 0;
  // The whole of the last batch, in its order.
  virtual void tell(std::span<const Trial> trials) = 0;
};

}  // namespace squarc
