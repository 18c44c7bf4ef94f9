// The metrics that need a state graph: its figures (Vibe 8.1.1) and the echo state buffer (Vibe 7.2).
#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "figures.hpp"
#include "layout.hpp"
#include "schema.hpp"
#include "squarc/plugin.hpp"

namespace graph {
namespace {

using namespace squarc;

class GraphMetric : public Metric {
 public:
  explicit GraphMetric(const Json& parameters) : limits_{parameters.at("node_limit"), parameters.at("memory_limit")} {}

  [[nodiscard]] bool draws() const override { return true; }
  void check(const Device& device) const override { require_state_graph(device); }

  [[nodiscard]] Reading analyse_recording(std::span<const double> /*input*/, MatrixView /*states*/) const override {
    throw Withheld("it chooses inputs and returns to earlier states, so it needs a simulation with snapshots");
  }

 protected:
  GraphLimits limits_;
};

class GraphAssay : public Assay {
 public:
  GraphAssay(std::size_t channels, GraphLimits limits) : channels_(channels), limits_(limits) {}

  Reading conduct(Driver& driver, std::vector<Figure>* figures) override {
    TransitionTable table = bit_table(driver, channels_, TransitionTable::Outputs::keep);
    const StateGraph graph(table, limits_);
    const GraphSurvey survey(graph, driver);
    if (figures) {
      figures->push_back(draw_graph(graph));
      draw_components(graph, survey, driver.places(), *figures);
    }
    const auto counts = survey.counts();
    return {{counts.begin(), counts.end()}, {}};
  }

 private:
  std::size_t channels_;
  GraphLimits limits_;
};

class GraphCounts : public GraphMetric {
 public:
  using GraphMetric::GraphMetric;

  [[nodiscard]] std::vector<std::string> value_names() const override {
    std::vector<std::string> names(graph_counts.size());
    std::ranges::transform(graph_counts, names.begin(), &GraphCount::name);
    return names;
  }

  [[nodiscard]] std::unique_ptr<Assay> prepare(const Device& device, std::uint64_t /*seed*/) const override {
    return std::make_unique<GraphAssay>(device.channels, limits_);
  }
};

struct BufferProtocol {
  explicit BufferProtocol(const Json& parameters)
      : patterns(PatternProperties::named(parameters.at("patterns").get<std::vector<std::string>>())),
        shortest(parameters.at("shortest")),
        longest(parameters.at("longest")),
        samples(parameters.at("samples")),
        each_length(parameters.at("each_length")),
        start(parameters.at("start")),
        warm_ups(parameters.at("warm_ups")),
        warm_up(parameters.at("warm_up")),
        cycle_limit(parameters.at("cycle_limit")) {}

  PatternProperties patterns;
  std::size_t shortest;
  std::size_t longest;
  std::size_t samples;
  bool each_length;
  std::string start;
  std::size_t warm_ups;
  std::size_t warm_up;
  std::size_t cycle_limit;
};

class BufferAssay : public Assay {
 public:
  BufferAssay(std::size_t channels, const BufferProtocol& protocol, GraphLimits limits, std::uint64_t seed)
      : channels_(channels),
        protocol_(protocol),
        limits_(limits),
        sweep_(draw_buffer_trials(protocol.patterns, protocol.shortest, protocol.longest, protocol.samples, seed)),
        warm_up_seed_(derive_seed(seed, "warm up")) {}

  Reading conduct(Driver& driver, std::vector<Figure>* figures) override {
    TransitionTable table = bit_table(driver, channels_, TransitionTable::Outputs::drop);
    std::vector<Node> starts = component_starts(table);
    const bool warmed_up = starts.empty();
    if (warmed_up) starts = warm_up(driver, table);
    BufferMeter meter(table, std::move(starts), protocol_.cycle_limit, limits_.bytes());
    std::vector<Buffer> buffers(sweep_.size());
    std::ranges::transform(sweep_, buffers.begin(), [&](const BufferTrials& trials) { return meter.measure(trials); });
    if (figures) {
      draw_buffers(buffers,
                   protocol_.patterns.name() + " patterns, " + (warmed_up ? "after a warm-up" : "from components"),
                   *figures);
    }
    return to_reading(buffers);
  }

 private:
  // None if it is to warm up.
  std::vector<Node> component_starts(TransitionTable& table) const {
    if (protocol_.start == "warm_up") return {};
    try {
      return buffer_starts(StateGraph(table, limits_));
    } catch (const GraphTooLarge&) {
      if (protocol_.start == "component") throw;
      return {};
    }
  }

  std::vector<Node> warm_up(Driver& driver, TransitionTable& table) const {
    table.clear();
    Random random(warm_up_seed_);
    std::vector<double> states(channels_);
    std::string snapshot;
    std::vector<Node> starts;
    for (std::size_t series = 0; series < protocol_.warm_ups; ++series) {
      driver.reset();
      for (std::size_t step = 0; step < protocol_.warm_up; ++step) {
        const double input = random.chance(0.5) ? 1 : -1;
        driver.run({&input, 1, 1}, states.data());
      }
      driver.save(snapshot);
      starts.push_back(table.node_of(snapshot));
    }
    return starts;
  }

  // The curve has gaps at lengths that were not measured.
  [[nodiscard]] Reading to_reading(const std::vector<Buffer>& buffers) const {
    Reading reading{{0, 0}, std::vector<float>(buffers.back().length, NAN)};
    for (const Buffer& buffer : buffers) {
      reading.values[0] += buffer.cycles;
      reading.values[1] += buffer.bits();
      reading.curve[buffer.length - 1] = static_cast<float>(buffer.cycles);
      if (protocol_.each_length) reading.values.insert(reading.values.end(), {buffer.cycles, buffer.bits()});
    }
    for (double& sum : std::span(reading.values).first(2)) sum /= static_cast<double>(buffers.size());
    return reading;
  }

  std::size_t channels_;
  BufferProtocol protocol_;
  GraphLimits limits_;
  std::vector<BufferTrials> sweep_;
  std::uint64_t warm_up_seed_;
};

class EchoStateBuffer : public GraphMetric {
 public:
  explicit EchoStateBuffer(const Json& parameters) : GraphMetric(parameters), protocol_(parameters) {
    if (protocol_.longest < protocol_.shortest) throw InputError("'longest' is below 'shortest'. Set both.");
    for (const auto& trials : draw_buffer_trials(protocol_.patterns, protocol_.shortest, protocol_.longest, 0, 0)) {
      if (!protocol_.each_length) break;
      names_.push_back(fmt::format("buffer_cycles_{}", trials.length));
      names_.push_back(fmt::format("buffer_bits_{}", trials.length));
    }
  }

  [[nodiscard]] std::vector<std::string> value_names() const override { return names_; }
  [[nodiscard]] CurveLabels curve_labels() const override { return {"pattern length", "cycles"}; }

  [[nodiscard]] std::unique_ptr<Assay> prepare(const Device& device, std::uint64_t seed) const override {
    return std::make_unique<BufferAssay>(device.channels, protocol_, limits_, seed);
  }

 private:
  BufferProtocol protocol_;
  std::vector<std::string> names_{"buffer_cycles", "buffer_bits"};
};

}  // namespace
}  // namespace graph

SQUARC_PLUGIN(squarc::component<squarc::Metric, graph::GraphCounts>(
                  {"state_graph", "1",
                   "Counts the states that bits can reach, their components, and the channels that change",
                   graph::state_graph_schema.c_str()}),
              squarc::component<squarc::Metric, graph::EchoStateBuffer>(
                  {"echo_state_buffer", "1", "How long one repeated bit pattern takes to wash out another",
                   graph::buffer_schema.c_str()}))
