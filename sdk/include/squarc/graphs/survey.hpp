// The figures of a state graph whose table kept its outputs.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "squarc/graphs/state_graph.hpp"

namespace squarc {

struct GraphCount {
  const char* name;
  const char* meaning;
};

inline constexpr std::array<GraphCount, 8> graph_counts{{
    {"nodes", "states that bits can reach from rest"},
    {"edges", "transitions that change the state"},
    {"components", "sets of two or more states that all reach each other"},
    {"component_nodes", "states in them"},
    {"leaf_components", "components with no way out"},
    {"flippable", "channels that ever change"},
    {"component_flippable", "channels that change within some component"},
    {"largest_component", "states in the largest component"},
}};

class GraphSurvey {
 public:
  // The driver is the table's, and tells the outputs at rest.
  GraphSurvey(const StateGraph& graph, Driver& driver);

  // In the order of graph_counts.
  [[nodiscard]] std::array<std::size_t, graph_counts.size()> counts() const;

  // For each channel, the share of states in which it is positive (Vibe figure 7.2). Where the outputs also depend on
  // the step that led to a state, those steps share its weight.
  [[nodiscard]] std::vector<double> bit_probabilities() const;
  // The same within the `count` largest components. There must be at least one.
  [[nodiscard]] std::vector<double> bit_probabilities(std::size_t count) const;

 private:
  const StateGraph& graph_;
  std::vector<double> rest_;  // empty if the substrate does not tell
};

}  // namespace squarc
