#include "squarc/graphs/buffer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace squarc {

std::vector<BufferTrials> draw_buffer_trials(const PatternProperties& properties, std::size_t shortest,
                                             std::size_t longest, std::size_t samples, std::uint64_t seed) {
  std::vector<BufferTrials> sweep;
  for (std::size_t length = shortest; length <= longest; ++length) {
    const PatternSet set{properties, length};
    if (!set.has_several()) continue;
    Random random(derive_seed(seed, length));
    sweep.push_back({length, {}});
    for (std::size_t sample = 0; sample < samples; ++sample) {
      const Pattern first = set.draw(random);
      Pattern second = first;
      while (second == first) second = set.draw(random);
      sweep.back().trials.push_back({first, second, random.uniform()});
    }
  }
  if (sweep.empty()) {
    throw InputError(fmt::format("no length from {} to {} has two patterns that are {}. Allow longer patterns.",
                                 shortest, longest, properties.name()));
  }
  return sweep;
}

std::vector<Node> buffer_starts(const StateGraph& graph) {
  std::vector<Node> starts;
  for (Node node = 0; node < graph.size(); ++node) {
    const Region& region = graph.regions()[graph.region_of(node)];
    if (graph.components().empty() ? region.leaf : region.is_component()) starts.push_back(node);
  }
  return starts;
}

BufferMeter::BufferMeter(TransitionTable& table, std::vector<Node> starts, std::size_t cycle_limit,
                         std::size_t most_bytes)
    : table_(table),
      starts_(std::move(starts)),
      cycle_limit_(cycle_limit),
      most_bytes_(most_bytes),
      first_nodes_(table.nodes()) {}

Buffer BufferMeter::measure(const BufferTrials& trials) {
  Buffer buffer{trials.length};
  for (const auto& [first, second, start] : trials.trials) {
    if (table_.nodes() > first_nodes_ && table_.bytes() > most_bytes_ / 2) keep_only_starts();
    Node node = starts_[static_cast<std::size_t>(start * static_cast<double>(starts_.size()))];
    saturate(node, first);
    const std::size_t cycles = saturate(node, second);
    ++buffer.shares[cycles];
    buffer.cycles += static_cast<double>(cycles);
  }
  const auto count = static_cast<double>(trials.trials.size());
  for (auto& [cycles, share] : buffer.shares) share /= count;
  buffer.cycles /= count;
  return buffer;
}

// Repeats the pattern until it ends on a state where it has begun before, and counts the repeats.
std::size_t BufferMeter::saturate(Node& node, Pattern pattern) {
  ++saturations_;
  for (std::size_t cycles = 0;; ++cycles) {
    seen_in_.resize(table_.nodes());
    if (std::exchange(seen_in_[node], saturations_) == saturations_) return cycles;
    if (cycles == cycle_limit_ || table_.bytes() > most_bytes_) {
      throw CandidateFailure(fmt::format("no state had come back after {} repeats of a pattern. Raise the {} limit.",
                                         cycles, cycles == cycle_limit_ ? "cycle" : "memory"));
    }
    for (std::size_t step = 0; step < pattern.length; ++step) node = table_.follow(node, pattern[step]);
  }
}

void BufferMeter::keep_only_starts() {
  std::vector<std::string> snapshots(starts_.size());
  std::ranges::transform(starts_, snapshots.begin(), [&](Node node) { return table_.snapshot(node); });
  table_.clear();
  std::ranges::transform(snapshots, starts_.begin(), [&](const auto& snapshot) { return table_.node_of(snapshot); });
  first_nodes_ = table_.nodes();
}

}  // namespace squarc
