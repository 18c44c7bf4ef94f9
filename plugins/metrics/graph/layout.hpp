#pragma once

#include "squarc/figure.hpp"
#include "squarc/graphs/state_graph.hpp"

namespace graph {

// A tree that grows to the right from the state of rest (Vibe figure 7.1). Each component is a disc of dots in one
// colour, without its inner edges, and other states lie where arrows meet. Of a large graph it draws the largest
// components, the ways to them, and the first states.
squarc::Figure draw_graph(const squarc::StateGraph& graph);

}  // namespace graph
