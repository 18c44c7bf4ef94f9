// Every state that the inputs -1 and 1 can reach from rest (Vibe 3.2, 7.1, 8.1.1).
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "squarc/errors.hpp"
#include "squarc/graphs/transition_table.hpp"
#include "squarc/metric.hpp"

namespace squarc {

// Throws InputError, with the cure, unless the device has a state graph.
void require_state_graph(const Device& device);

// A table whose symbols 0 and 1 are the inputs -1 and 1.
TransitionTable bit_table(Driver& driver, std::size_t channels, TransitionTable::Outputs outputs);

struct GraphLimits {
  std::size_t nodes;
  std::size_t megabytes;

  [[nodiscard]] std::size_t bytes() const { return megabytes * 1'000'000; }
};

struct GraphTooLarge : CandidateFailure {
  using CandidateFailure::CandidateFailure;
};

// A largest set of nodes that can all reach each other. One with several nodes is called a component.
struct Region {
  std::span<const Node> nodes;  // ascending
  bool leaf = true;             // there is no way out

  [[nodiscard]] bool is_component() const { return nodes.size() > 1; }
};

// Node 0 is the state of rest. The others are numbered breadth first, -1 before 1.
class StateGraph {
 public:
  // Fills an empty bit_table, which must outlive it. Throws GraphTooLarge.
  StateGraph(TransitionTable& table, const GraphLimits& limits);
  StateGraph(const StateGraph&) = delete;
  StateGraph& operator=(const StateGraph&) = delete;

  [[nodiscard]] const TransitionTable& table() const { return table_; }
  [[nodiscard]] std::size_t size() const { return region_of_.size(); }
  // After -1, and after 1.
  [[nodiscard]] std::array<Node, 2> next(Node node) const { return {table_.next(node, 0), table_.next(node, 1)}; }

  // No edge leads to an earlier region.
  [[nodiscard]] const std::vector<Region>& regions() const { return regions_; }
  [[nodiscard]] std::uint32_t region_of(Node node) const { return region_of_[node]; }
  // The regions that are components, largest first, and then by their first node.
  [[nodiscard]] const std::vector<std::uint32_t>& components() const { return components_; }

 private:
  void find_regions();

  const TransitionTable& table_;
  std::vector<std::uint32_t> region_of_;
  std::vector<Node> by_region_;
  std::vector<Region> regions_;
  std::vector<std::uint32_t> components_;
};

}  // namespace squarc
