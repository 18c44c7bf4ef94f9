// The echo state buffer: how long one repeated pattern takes to wash out another (Vibe 7.2, appendix C).
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "squarc/graphs/patterns.hpp"
#include "squarc/graphs/state_graph.hpp"

namespace squarc {

// The trials of one length. Each has two different patterns, and a draw that chooses its start.
struct BufferTrials {
  struct Trial {
    Pattern first;
    Pattern second;
    double start;  // in [0, 1)
  };

  std::size_t length;
  std::vector<Trial> trials;
};

// Leaves out lengths with a single pattern, and throws InputError if that is all of them. A length's trials do not
// depend on the other lengths.
std::vector<BufferTrials> draw_buffer_trials(const PatternProperties& properties, std::size_t shortest,
                                             std::size_t longest, std::size_t samples, std::uint64_t seed);

struct Buffer {
  std::size_t length;
  std::map<std::size_t, double> shares{};  // of the trials, by their cycles
  double cycles = 0;                       // the mean

  [[nodiscard]] double bits() const { return cycles * static_cast<double>(length); }
};

// The nodes of all components. Without any, the states that no bit leaves.
std::vector<Node> buffer_starts(const StateGraph& graph);

// Measures on a bit_table. It simulates what the table lacks, and clears the table when that takes too much memory.
class BufferMeter {
 public:
  BufferMeter(TransitionTable& table, std::vector<Node> starts, std::size_t cycle_limit, std::size_t most_bytes);

  // Throws CandidateFailure if a pattern does not saturate it within the limits.
  Buffer measure(const BufferTrials& trials);

 private:
  std::size_t saturate(Node& node, Pattern pattern);
  void keep_only_starts();

  TransitionTable& table_;
  std::vector<Node> starts_;
  std::size_t cycle_limit_;
  std::size_t most_bytes_;
  std::size_t first_nodes_;             // in the table before any trial
  std::vector<std::uint64_t> seen_in_;  // by node: the last saturation that met it at a pattern's boundary
  std::uint64_t saturations_ = 0;
};

}  // namespace squarc
