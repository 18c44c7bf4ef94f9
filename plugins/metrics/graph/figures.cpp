#include "figures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "squarc/channel_map.hpp"

namespace graph {
namespace {

using squarc::Figure;
using squarc::Series;

constexpr std::size_t mapped_components = 5;
constexpr std::size_t most_shares = 50;  // for each length

Figure draw_sizes(const squarc::StateGraph& graph) {
  Figure figure{"Sizes of the components", "states", "components"};
  for (const bool leaf : {true, false}) {
    std::map<std::size_t, double> counts;
    for (const squarc::Region& region : graph.regions()) {
      if (region.is_component() && region.leaf == leaf) ++counts[region.nodes.size()];
    }
    if (counts.empty()) continue;
    Series& series = figure.series.emplace_back(Series{leaf ? "leaves" : "with a way out", Series::Mark::points});
    for (const auto& [size, count] : counts) {
      series.x.push_back(static_cast<double>(size));
      series.y.push_back(count);
    }
  }
  return figure;
}

// An arrow points the way that its channel does in most states. Channels without places are drawn by their number.
Figure draw_probabilities(const std::string& scope, const std::vector<double>& shares, squarc::MatrixView places) {
  squarc::Matrix by_number(places.rows == 0 ? shares.size() : 0, 4);
  for (std::size_t channel = 0; channel < by_number.rows(); ++channel) {
    by_number(channel, 0) = static_cast<double>(channel);
    by_number(channel, 1) = shares[channel];
  }
  std::vector<double> leanings(shares.size());
  std::ranges::transform(shares, leanings.begin(), [](double share) { return share - 0.5; });
  const std::string label = "share of states where positive";
  Figure figure = squarc::map_channels("Bit probabilities in " + scope, places.rows == 0 ? by_number.view() : places,
                                       leanings, shares, label);
  if (places.rows == 0) figure = {figure.title, "channel", label, std::move(figure.series), label};
  return figure;
}

Figure draw_buffer(std::span<const squarc::Buffer> buffers, const std::string& how, bool in_bits) {
  Series mean{"mean"};
  Series spread{"trials", Series::Mark::points};
  for (const squarc::Buffer& buffer : buffers) {
    const auto length = static_cast<double>(buffer.length);
    const double unit = in_bits ? length : 1;
    mean.x.push_back(length);
    mean.y.push_back(buffer.cycles * unit);
    std::vector<std::pair<std::size_t, double>> commonest(buffer.shares.begin(), buffer.shares.end());
    std::ranges::stable_sort(commonest, std::greater(), [](const auto& entry) { return entry.second; });
    commonest.resize(std::min(commonest.size(), most_shares));
    for (const auto& [cycles, share] : commonest) {
      spread.x.push_back(length);
      spread.y.push_back(static_cast<double>(cycles) * unit);
      spread.shades.push_back(share);
    }
  }
  const char* unit_name = in_bits ? "bits" : "cycles";
  return {fmt::format("Echo state buffer in {}: {}", unit_name, how),
          "pattern length",
          unit_name,
          {mean, spread},
          "share of trials"};
}

}  // namespace

void draw_components(const squarc::StateGraph& graph, const squarc::GraphSurvey& survey, squarc::MatrixView places,
                     std::vector<Figure>& figures) {
  const std::size_t count = std::min(graph.components().size(), mapped_components);
  if (count > 0) {
    figures.push_back(draw_sizes(graph));
    figures.push_back(draw_probabilities("the largest component", survey.bit_probabilities(1), places));
  }
  if (count > 1) {
    figures.push_back(
        draw_probabilities(fmt::format("the {} largest components", count), survey.bit_probabilities(count), places));
  }
  figures.push_back(draw_probabilities("all states", survey.bit_probabilities(), places));
}

void draw_buffers(std::span<const squarc::Buffer> buffers, const std::string& how, std::vector<Figure>& figures) {
  for (const bool in_bits : {false, true}) figures.push_back(draw_buffer(buffers, how, in_bits));
}

}  // namespace graph
