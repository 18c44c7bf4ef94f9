#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>
#include <numeric>
#include <system_error>

#include "apps/squarc/commands/commands.hpp"
#include "apps/squarc/terminal/output.hpp"
#include "core/substrate/reservoir.hpp"
#include "squarc/graphs/buffer.hpp"
#include "squarc/graphs/calibration.hpp"
#include "squarc/graphs/survey.hpp"
#include "squarc/numerics/median.hpp"

namespace squarc {
namespace {

// Components have a colour each, and leaves a double border.
void write_dot(const StateGraph& graph, const std::string& path) {
  std::ofstream file(path);
  if (!file) Place{path}.fail("cannot be written: " + std::generic_category().message(errno) + ". Name another file.");
  file
      << "digraph states {\n  rankdir=LR;\n  node [shape=circle, style=filled, fillcolor=white, colorscheme=set312];\n";
  for (Node node = 0; node < graph.size(); ++node) {
    const Region& region = graph.regions()[graph.region_of(node)];
    file << fmt::format("  {} [peripheries={}];\n", node, region.leaf ? 2 : 1);
  }
  for (std::size_t rank = 0; rank < graph.components().size(); ++rank) {
    for (const Node node : graph.regions()[graph.components()[rank]].nodes) {
      file << fmt::format("  {} [fillcolor={}];\n", node, (rank % 12) + 1);
    }
  }
  for (Node node = 0; node < graph.size(); ++node) {
    const auto [low, high] = graph.next(node);
    file << fmt::format("  {0} -> {1} [label=\"-1\", style=dashed];\n  {0} -> {2} [label=\"1\"];\n", node, low, high);
  }
  file << "}\n";
  file.close();
  if (!file) throw std::system_error(errno, std::generic_category(), "cannot write " + path);
}

Json describe(const Region& region) {
  return {{"first_node", region.nodes.front()}, {"nodes", region.nodes.size()}, {"leaf", region.leaf}};
}

void add_details(const StateGraph& graph, const GraphSurvey& survey, Json& result) {
  Json& components = result["component_list"] = Json::array();
  for (const std::uint32_t region : graph.components()) components.push_back(describe(graph.regions()[region]));
  result["bit_probabilities"]["all"] = survey.bit_probabilities();
  if (!components.empty()) result["bit_probabilities"]["largest_component"] = survey.bit_probabilities(1);
  Json& next = result["next"];
  for (Node node = 0; node < graph.size(); ++node) next.push_back(graph.next(node));
}

Json measure_buffers(const StateGraph& graph, TransitionTable& table, const std::vector<BufferTrials>& sweep) {
  BufferMeter meter(table, buffer_starts(graph), graph.size(), SIZE_MAX);  // in a whole graph, no limit is reached
  Json buffers = Json::array();
  for (const BufferTrials& trials : sweep) {
    const Buffer buffer = meter.measure(trials);
    Json distribution = Json::array();
    for (const auto& [cycles, share] : buffer.shares) {
      distribution.push_back({{"cycles", cycles}, {"bits", cycles * buffer.length}, {"share", share}});
    }
    buffers.push_back({{"length", buffer.length},
                       {"cycles", buffer.cycles},
                       {"bits", buffer.bits()},
                       {"distribution", distribution}});
  }
  return buffers;
}

// Figures over no trials are null.
Json calibrate_with(const StateGraph& graph, const PatternSet& patterns, const GraphOptions& options) {
  const auto [steps, arrivals] = calibrate(graph, patterns, options.samples, derive_seed(options.seed, "calibration"));
  const auto trials = static_cast<double>(options.samples);
  const auto arrived = static_cast<double>(steps.size());
  const auto or_null = [&](const auto& figure) { return arrived == 0 ? Json() : Json(figure()); };
  Json leaves = Json::array();
  double leaf_nodes = 0;
  for (const auto& [region, count] : arrivals) {
    leaves.emplace_back(describe(graph.regions()[region]))["share"] = count / trials;
    leaf_nodes += static_cast<double>(count * graph.regions()[region].nodes.size());
  }
  const auto size = patterns.size();
  std::vector<double> counts(steps.begin(), steps.end());
  return {{"patterns", patterns.properties.name()},
          {"set_size", size ? Json(*size) : Json()},
          {"arrived", arrived / trials},
          {"median_steps", or_null([&] { return median(counts); })},
          {"mean_steps", or_null([&] { return std::accumulate(counts.begin(), counts.end(), 0.0) / arrived; })},
          {"mean_leaf_nodes", or_null([&] { return leaf_nodes / arrived; })},
          {"leaves", leaves}};
}

// A row for each record, and a column for each of its members that is no list.
void print_records(const std::string& heading, const Json& records, std::string_view alignment) {
  TextRows rows(1);
  for (const Json& record : records) {
    rows.emplace_back();
    for (const auto& [key, value] : record.items()) {
      if (value.is_array()) continue;
      if (rows.size() == 2) rows.front().push_back(key);
      if (value.is_number_float()) {
        rows.back().push_back(fmt::format("{:.2f}", value.get<double>()));
      } else if (value.is_number()) {
        rows.back().push_back(value.dump());
      } else {
        rows.back().push_back(value.is_null() ? "-" : value.get<std::string>());
      }
    }
  }
  fmt::print("\n{}\n", heading);
  print_table(rows, alignment);
}

void print_text(const Json& result, const GraphOptions& options) {
  TextRows rows;
  for (const auto& [name, meaning] : graph_counts) rows.push_back({name, result[name].dump(), meaning});
  print_table(rows, "lr");
  if (result.contains("buffer")) {
    print_records(
        fmt::format("Mean echo state buffer with {} patterns", PatternProperties::named(options.patterns).name()),
        result["buffer"], "rrr");
  }
  if (result.contains("calibration")) {
    print_records(fmt::format("From rest to a leaf, with patterns of {} bits, giving up after {} steps",
                              options.calibration_length, most_calibration_steps),
                  result["calibration"], "lrrrrr");
  }
}

}  // namespace

void graph(const GraphOptions& options) {
  const Catalogue catalogue = Catalogue::installed();
  const Substrate substrate = read_substrate(options.substrate, catalogue);
  Place{options.substrate}.blame([&] { require_state_graph(substrate.device()); });
  const auto sweep = options.buffer_length == 0
                         ? std::vector<BufferTrials>()
                         : draw_buffer_trials(PatternProperties::named(options.patterns), 1, options.buffer_length,
                                              options.samples, derive_seed(options.seed, "buffer"));
  if (!substrate.layout().blocks.empty()) {
    std::vector<std::string> names;
    for (const GeneBlock& block : substrate.layout().blocks) names.push_back(block.name);
    fmt::print(stderr, "Drawn from --seed, because the file leaves them free: {}.\n", fmt::join(names, ", "));
  }

  Reservoir reservoir(substrate, substrate.inputs());
  reservoir.configure_at_random(options.seed);
  TransitionTable table = bit_table(reservoir, substrate.device().channels, TransitionTable::Outputs::keep);
  const StateGraph states(table, {options.node_limit, options.memory_limit});
  if (!options.dot.empty()) write_dot(states, options.dot);

  const GraphSurvey survey(states, reservoir);
  const auto counts = survey.counts();
  Json result;
  for (std::size_t index = 0; index < counts.size(); ++index) result[graph_counts[index].name] = counts[index];
  if (!sweep.empty()) result["buffer"] = measure_buffers(states, table, sweep);
  if (options.calibration_length > 0) {
    for (const PatternProperties& mix : PatternProperties::every_mix()) {
      result["calibration"].push_back(calibrate_with(states, {mix, options.calibration_length}, options));
    }
  }
  if (options.json) {
    add_details(states, survey, result);
    fmt::print("{}\n", result.dump());
  } else {
    print_text(result, options);
  }
}

}  // namespace squarc
