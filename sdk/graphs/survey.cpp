#include "squarc/graphs/survey.hpp"

#include <algorithm>
#include <cmath>

namespace squarc {
namespace {

struct Step {
  Node from;
  Node to;
  std::size_t bit;
};

std::vector<Step> all_steps(const StateGraph& graph) {
  std::vector<Step> steps;
  for (Node node = 0; node < graph.size(); ++node) {
    for (const std::size_t bit : {0, 1}) steps.push_back({node, graph.next(node)[bit], bit});
  }
  return steps;
}

// Those that stay in one of these regions.
std::vector<Step> steps_within(const StateGraph& graph, std::span<const std::uint32_t> regions) {
  std::vector<Step> steps;
  for (const std::uint32_t region : regions) {
    for (const Node node : graph.regions()[region].nodes) {
      for (const std::size_t bit : {0, 1}) {
        if (const Node to = graph.next(node)[bit]; graph.region_of(to) == region) steps.push_back({node, to, bit});
      }
    }
  }
  return steps;
}

// Marks the channels that differ between two of the steps, or between one and `first`, if that is given.
void mark_changes(const StateGraph& graph, std::span<const Step> steps, std::vector<double> first,
                  std::vector<std::uint64_t>& changes) {
  std::vector<double> row(changes.size());
  for (const Step& step : steps) {
    graph.table().read(step.from, step.bit, row);
    if (first.empty()) first = row;
    for (std::size_t channel = 0; channel < row.size(); ++channel) {
      changes[channel] |= static_cast<std::uint64_t>(row[channel] != first[channel]);
    }
  }
}

// `rest` is counted as one more way to node 0, if it is given.
std::vector<double> positive_shares(const StateGraph& graph, std::span<const Step> steps,
                                    std::span<const double> rest) {
  std::vector<double> ways(graph.size());
  ways[0] = rest.empty() ? 0 : 1;
  for (const Step& step : steps) ++ways[step.to];
  std::vector<double> shares(graph.table().channels());
  double total = 0;
  const auto add = [&](std::span<const double> row, Node node) {
    const double weight = 1 / ways[node];
    total += weight;
    for (std::size_t channel = 0; channel < row.size(); ++channel) shares[channel] += row[channel] > 0 ? weight : 0;
  };
  if (!rest.empty()) add(rest, 0);
  std::vector<double> row(shares.size());
  for (const Step& step : steps) {
    graph.table().read(step.from, step.bit, row);
    add(row, step.to);
  }
  for (double& share : shares) share /= total;
  return shares;
}

}  // namespace

GraphSurvey::GraphSurvey(const StateGraph& graph, Driver& driver)
    : graph_(graph), rest_(graph.table().channels(), NAN) {
  driver.read_rest(rest_.data());
  if (!std::ranges::all_of(rest_, [](double value) { return std::isfinite(value); })) rest_.clear();
}

std::array<std::size_t, graph_counts.size()> GraphSurvey::counts() const {
  const std::vector<Step> steps = all_steps(graph_);
  std::vector<std::uint64_t> anywhere(graph_.table().channels());
  std::vector<std::uint64_t> within(anywhere.size());
  mark_changes(graph_, steps, rest_, anywhere);
  std::size_t component_nodes = 0;
  std::size_t leaves = 0;
  std::size_t largest = 0;
  for (const std::uint32_t& index : graph_.components()) {
    const Region& region = graph_.regions()[index];
    component_nodes += region.nodes.size();
    leaves += region.leaf ? 1 : 0;
    largest = std::max(largest, region.nodes.size());
    mark_changes(graph_, steps_within(graph_, {&index, 1}), {}, within);
  }
  const auto marked = [](const auto& changes) { return static_cast<std::size_t>(std::ranges::count(changes, 1)); };
  const auto edges = std::ranges::count_if(steps, [](const Step& step) { return step.from != step.to; });
  return {graph_.size(),
          static_cast<std::size_t>(edges),
          graph_.components().size(),
          component_nodes,
          leaves,
          marked(anywhere),
          marked(within),
          largest};
}

std::vector<double> GraphSurvey::bit_probabilities() const { return positive_shares(graph_, all_steps(graph_), rest_); }

std::vector<double> GraphSurvey::bit_probabilities(std::size_t count) const {
  const std::span components(graph_.components());
  return positive_shares(graph_, steps_within(graph_, components.first(std::min(count, components.size()))), {});
}

}  // namespace squarc
