#include "squarc/graphs/state_graph.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>
#include <numeric>
#include <utility>

namespace squarc {

void require_state_graph(const Device& device) {
  if (!device.deterministic) {
    throw InputError("it is not deterministic, so a bit has no single next state. Turn its noise off.");
  }
  const auto takes = [&](double level) { return std::ranges::binary_search(device.levels, level); };
  if (!device.levels.empty() && !(takes(-1) && takes(1))) {
    throw InputError(fmt::format("it takes only the inputs {}, but a state graph needs -1 and 1. Give it those levels.",
                                 fmt::join(device.levels, ", ")));
  }
  if (!device.snapshots) {
    throw InputError(
        "it has no snapshots, so its states cannot be told apart or returned to. Choose a substrate that has them, or "
        "add them to its plugin (see squarc/extensions.h).");
  }
}

TransitionTable bit_table(Driver& driver, std::size_t channels, TransitionTable::Outputs outputs) {
  Matrix bits(2, 1);
  bits(0, 0) = -1;
  bits(1, 0) = 1;
  return {driver, channels, std::move(bits), outputs};
}

StateGraph::StateGraph(TransitionTable& table, const GraphLimits& limits) : table_(table) {
  for (Node node = table.rest(); node < table.nodes(); ++node) {
    table.follow(node, 0);
    table.follow(node, 1);
    if (table.nodes() > limits.nodes) {
      throw GraphTooLarge(fmt::format(
          "the state graph is incomplete: it passed the node limit of {}. Raise that, or choose a smaller substrate.",
          limits.nodes));
    }
    if (table.bytes() > limits.bytes()) {
      throw GraphTooLarge(
          fmt::format("the state graph is incomplete: it passed the memory limit of {} MB. Raise that, or choose a "
                      "smaller substrate.",
                      limits.megabytes));
    }
  }
  region_of_.resize(table.nodes());
  find_regions();

  for (Node node = 0; node < size(); ++node) {
    Region& region = regions_[region_of(node)];
    for (const Node target : next(node)) region.leaf = region.leaf && region_of(target) == region_of(node);
    if (region.is_component() && region.nodes.front() == node) components_.push_back(region_of(node));
  }
  std::ranges::stable_sort(components_, std::greater(), [&](auto region) { return regions_[region].nodes.size(); });
}

void StateGraph::find_regions() {
  std::vector<std::pair<Node, Node>> edges;
  edges.reserve(2 * size());
  for (Node node = 0; node < size(); ++node) {
    for (const Node target : next(node)) edges.emplace_back(node, target);
  }
  using Sparse = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, boost::no_property,
                                                    boost::no_property, Node, Node>;
  const Sparse sparse(boost::edges_are_sorted, edges.begin(), edges.end(), static_cast<Node>(size()));
  const std::uint32_t count = boost::strong_components(
      sparse, boost::make_iterator_property_map(region_of_.begin(), get(boost::vertex_index, sparse)));
  for (std::uint32_t& region : region_of_) region = count - 1 - region;  // Tarjan's algorithm finds the leaves first

  by_region_.resize(size());
  std::iota(by_region_.begin(), by_region_.end(), 0);
  std::ranges::stable_sort(by_region_, {}, [&](Node node) { return region_of(node); });
  for (auto first = by_region_.begin(); first != by_region_.end();) {
    const auto end =
        std::find_if(first, by_region_.end(), [&](Node node) { return region_of(node) != regions_.size(); });
    regions_.push_back({{first, end}});
    first = end;
  }
}

}  // namespace squarc
