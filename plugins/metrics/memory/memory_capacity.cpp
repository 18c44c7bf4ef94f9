// Linear memory capacity (Jaeger 2001; Dale eq. 8.1).
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <numeric>

#include "memory_curve.hpp"
#include "squarc/errors.hpp"
#include "squarc/metric.hpp"
#include "squarc/numerics/blas.hpp"
#include "squarc/plugin.hpp"

namespace memory {
namespace {

constexpr const char* schema = R"({"properties": {
  "delays_per_channel": {"type": "integer", "minimum": 0, "maximum": 100, "default": 2,
    "description": "Delays to test for each channel"},
  "min_delays": {"type": "integer", "minimum": 1, "maximum": 10000, "default": 20, "description": "The fewest delays"},
  "max_delays": {"type": "integer", "minimum": 1, "maximum": 10000, "default": 1000, "description": "The most delays"},
  "washout": {"type": "integer", "minimum": 0, "maximum": 100000, "default": 100, "unit": "steps",
    "description": "Dropped from the start; never fewer than the delays"},
  "min_rows": {"type": "integer", "minimum": 30, "maximum": 1000000, "default": 500,
    "description": "The fewest rows to train on, and to test on"},
  "rows_per_channel": {"type": "integer", "minimum": 0, "maximum": 100, "default": 5,
    "description": "Rows for each channel, if that is more"},
  "ridge": {"type": "number", "minimum": 1e-12, "maximum": 1e6, "default": 1e-8,
    "description": "Penalty per training row, on standardised channels"},
  "chi_squared": {"type": "number", "minimum": 0, "maximum": 1000, "default": 15.14,
    "description": "Squared correlations up to this over the test rows count as chance; 15.14 is p = 1e-4"},
  "autocorrelation_limit": {"type": "number", "exclusiveMinimum": 0, "default": 5,
    "description": "A recording is withheld if its input's autocorrelation exceeds this over the root of its rows"}
}})";

squarc::Reading to_reading(std::vector<double> curve) {
  while (!curve.empty() && curve.back() == 0) curve.pop_back();
  return {{std::accumulate(curve.begin(), curve.end(), 0.0)}, {curve.begin(), curve.end()}};
}

// An input that predicts its own past would lend the device a memory that it does not have.
void require_independent(std::span<const double> input, std::size_t delays, double standard_errors) {
  const std::vector<double> signal = normalised(input);
  const auto product = [&](std::ptrdiff_t delay) {
    return std::transform_reduce(signal.begin() + delay, signal.end(), signal.begin(), 0.0);
  };
  const double energy = product(0);
  if (energy == 0) throw squarc::Withheld("the input is constant; record the response to independent random values");
  const double limit = standard_errors / std::sqrt(static_cast<double>(signal.size()));
  for (std::ptrdiff_t delay = 1; std::cmp_less_equal(delay, delays); ++delay) {
    if (const double correlation = product(delay) / energy; std::abs(correlation) > limit) {
      throw squarc::Withheld(
          fmt::format("the input predicts its own past (autocorrelation {:.2f} at delay {}, limit {:.2f}); record the "
                      "response to independent random values",
                      correlation, delay, limit));
    }
  }
}

class MemoryAssay : public squarc::Assay {
 public:
  MemoryAssay(std::vector<double> input, const Protocol& protocol)
      : probe_{std::move(input), protocol.washout}, curve_(probe_.input, protocol) {}

  [[nodiscard]] std::span<const squarc::Probe> probes() const override { return {&probe_, 1}; }
  squarc::Reading analyse(squarc::MatrixView states) override { return to_reading(curve_(states)); }

 private:
  squarc::Probe probe_;
  MemoryCurve curve_;
};

class MemoryCapacity : public squarc::Metric {
 public:
  explicit MemoryCapacity(squarc::Json parameters) : parameters_(std::move(parameters)) {
    if (count("max_delays") < count("min_delays")) {
      throw squarc::InputError("'max_delays' is below 'min_delays'. Set both.");
    }
  }

  [[nodiscard]] std::vector<std::string> value_names() const override { return {"memory_capacity"}; }
  [[nodiscard]] squarc::CurveLabels curve_labels() const override { return {"delay", "squared correlation"}; }

  [[nodiscard]] std::unique_ptr<squarc::Assay> prepare(const squarc::Device& device,
                                                       std::uint64_t seed) const override {
    const Protocol protocol = protocol_for(device.channels);
    squarc::Random random(seed);
    return std::make_unique<MemoryAssay>(
        device.draw(protocol.washout + protocol.train_rows + protocol.test_rows, random), protocol);
  }

  [[nodiscard]] squarc::Reading analyse_recording(std::span<const double> input,
                                                  squarc::MatrixView states) const override {
    Protocol protocol = protocol_for(states.columns);
    // With fewer, the fit is underdetermined, or chance explains a squared correlation of one half.
    const std::size_t least_half = std::max(states.columns + 1, static_cast<std::size_t>(2 * protocol.chi_squared));
    if (states.rows < protocol.washout + (2 * least_half)) {
      throw squarc::Withheld(fmt::format("{} rows are too few: it needs {} of washout, {} to train and {} to test",
                                         states.rows, protocol.washout, least_half, least_half));
    }
    require_independent(input, protocol.delays, parameters_.at("autocorrelation_limit"));
    const std::size_t rows = states.rows - protocol.washout;
    protocol.train_rows = rows / 2;
    protocol.test_rows = rows - protocol.train_rows;
    return to_reading(MemoryCurve(input, protocol)(states.slice(protocol.washout, rows)));
  }

 private:
  [[nodiscard]] std::size_t count(const char* name) const { return parameters_.at(name); }

  [[nodiscard]] Protocol protocol_for(std::size_t channels) const {
    const std::size_t delays =
        std::clamp(count("delays_per_channel") * channels, count("min_delays"), count("max_delays"));
    const std::size_t rows = std::max(count("min_rows"), count("rows_per_channel") * channels);
    return {
        delays, std::max(count("washout"), delays), rows, rows, parameters_.at("ridge"), parameters_.at("chi_squared")};
  }

  squarc::Json parameters_;
};

}  // namespace
}  // namespace memory

SQUARC_PLUGIN(squarc::component<squarc::Metric, memory::MemoryCapacity>(
    {"memory_capacity", "1", "How many past inputs a linear readout can recall", memory::schema,
     squarc::blas_platform()}))
