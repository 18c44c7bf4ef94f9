#include "layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <set>

namespace graph {
namespace {

using squarc::Node;
using squarc::Series;
using squarc::StateGraph;

constexpr std::size_t most_regions = 150;
constexpr std::size_t most_edges = 100;  // a fuller picture is only readable as a tree
constexpr double most_dots = 2000;       // in components, beside two for each

// Where a region is drawn.
struct Disc {
  std::uint32_t parent = 0;  // the region from which it was first reached
  double radius = 0;
  std::size_t layer = 0;
  double height = 0;  // of its subtree
  double free_y = 0;  // where the subtree of its next child begins
  double x = 0;
  double y = 0;
};

// By region, so parents come first.
using Discs = std::map<std::uint32_t, Disc>;
using Edges = std::set<std::pair<std::uint32_t, std::uint32_t>>;

Discs choose_regions(const StateGraph& graph) {
  std::vector<std::uint32_t> parents(graph.regions().size());
  for (auto node = static_cast<Node>(graph.size()); node-- > 0;) {  // backwards, so that the first way in remains
    for (const Node target : graph.next(node)) {
      if (graph.region_of(target) != graph.region_of(node)) parents[graph.region_of(target)] = graph.region_of(node);
    }
  }
  Discs discs{{0, {}}};
  const auto add_with_path = [&](std::uint32_t region) {
    std::vector<std::uint32_t> path;
    for (; !discs.contains(region); region = parents[region]) {
      if (discs.size() + path.size() == most_regions) return;
      path.push_back(region);
    }
    for (const std::uint32_t step : path) discs[step].parent = parents[step];
  };
  std::ranges::for_each(graph.components(), add_with_path);
  for (Node node = 0; node < graph.size() && discs.size() < most_regions; ++node) add_with_path(graph.region_of(node));
  return discs;
}

// Those of the tree, and then as many others as may be drawn.
Edges choose_edges(const StateGraph& graph, const Discs& discs) {
  Edges edges;
  for (const auto& [region, disc] : discs) {
    if (region != 0) edges.emplace(disc.parent, region);
  }
  for (const auto& [region, disc] : discs) {
    for (const Node node : graph.regions()[region].nodes) {
      for (const Node target : graph.next(node)) {
        const std::uint32_t other = graph.region_of(target);
        if (other != region && discs.contains(other) && edges.size() < most_edges) edges.emplace(region, other);
      }
    }
  }
  return edges;
}

// Each subtree gets a band of its own, and its root lies in the middle.
void stack_subtrees(Discs& discs) {
  for (auto entry = discs.rbegin(); entry != discs.rend(); ++entry) {
    Disc& disc = entry->second;
    disc.free_y = -disc.height / 2;  // so far, the height is that of its children
    disc.height = std::max(disc.height, (2 * disc.radius) + 1);
    if (entry->first != 0) discs[disc.parent].height += disc.height;
  }
  for (auto& [region, disc] : discs) {
    if (region == 0) continue;
    Disc& parent = discs[disc.parent];
    disc.y = parent.free_y + (disc.height / 2);
    parent.free_y += disc.height;
    disc.free_y += disc.y;
  }
}

// Every edge points to the right. The gaps between layers add up to the picture's height.
void space_layers(const Edges& edges, Discs& discs) {
  for (const auto& [from, to] : edges) discs[to].layer = std::max(discs[to].layer, discs[from].layer + 1);
  std::map<std::size_t, double> radii;
  for (const auto& [region, disc] : discs) radii[disc.layer] = std::max(radii[disc.layer], disc.radius);
  const double gap = discs[0].height / static_cast<double>(radii.size());
  std::vector<double> centres;
  double left = 0;
  for (const auto& [layer, radius] : radii) {
    centres.push_back(left + radius);
    left += (2 * radius) + gap;
  }
  for (auto& [region, disc] : discs) disc.x = centres[disc.layer];
}

void add_point(Series& series, double x, double y) {
  series.x.push_back(x);
  series.y.push_back(y);
}

// From rim to rim.
void add_arrow(Series& arrows, const Disc& from, const Disc& to) {
  const double angle = std::atan2(to.y - from.y, to.x - from.x);
  add_point(arrows, from.x + (from.radius * std::cos(angle)), from.y + (from.radius * std::sin(angle)));
  add_point(arrows, to.x - (to.radius * std::cos(angle)), to.y - (to.radius * std::sin(angle)));
}

// Spread evenly, like the seeds of a sunflower.
void add_dots(Series& dots, const Disc& disc, std::size_t count, double shade) {
  constexpr double golden_angle = 2 * std::numbers::pi * (2 - std::numbers::phi);
  for (std::size_t dot = 0; dot < count; ++dot) {
    const double distance = disc.radius * std::sqrt((dot + 0.5) / count);
    add_point(dots, disc.x + (distance * std::cos(golden_angle * dot)),
              disc.y + (distance * std::sin(golden_angle * dot)));
    dots.shades.push_back(shade);
  }
}

}  // namespace

squarc::Figure draw_graph(const StateGraph& graph) {
  Discs discs = choose_regions(graph);
  const Edges edges = choose_edges(graph, discs);
  const auto size_of = [&](std::uint32_t region) { return static_cast<double>(graph.regions()[region].nodes.size()); };
  double states = 0;
  for (const auto& [region, disc] : discs) states += size_of(region);
  for (auto& [region, disc] : discs) {  // an area for each state, such that components neither vanish nor hide the tree
    if (size_of(region) > 1) disc.radius = std::sqrt(size_of(region) / states) * (2 + (discs.size() / 6.0));
  }
  stack_subtrees(discs);
  space_layers(edges, discs);

  Series arrows{"transitions", Series::Mark::arrows};
  const Series rest{"rest", Series::Mark::points, {discs[0].x}, {discs[0].y}};
  Series dots{"components", Series::Mark::points};
  for (const auto& [from, to] : edges) add_arrow(arrows, discs[from], discs[to]);
  for (const auto& [region, disc] : discs) {
    const double size = size_of(region);
    if (size == 1) continue;
    add_dots(dots, disc, static_cast<std::size_t>(std::clamp(size * most_dots / states, 2.0, size)), size);
  }
  std::string title = "The state graph";
  if (states < graph.size()) title += fmt::format(" ({} of its {} states)", states, graph.size());
  squarc::Figure figure{title, "", "", {arrows, dots, rest}, "states in the component", true};
  std::erase_if(figure.series, [](const Series& series) { return series.x.empty(); });
  return figure;
}

}  // namespace graph
