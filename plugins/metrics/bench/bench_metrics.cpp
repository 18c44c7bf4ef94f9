// Checks of a sample and of a rig, before a study is trusted to them.
#include <nlohmann/json.hpp>

#include "isolation.hpp"
#include "response.hpp"
#include "squarc/errors.hpp"
#include "squarc/plugin.hpp"

namespace bench {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ResponseProtocol, sweep_steps, period, periods, washout, least_amplitude,
                                   standard_errors, channels_drawn)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(IsolationProtocol, steps, washout, delays, chi_squared, least_trace)

namespace {

constexpr const char* response_schema = R"json({"properties": {
  "sweep_steps": {"type": "integer", "minimum": 4, "maximum": 10000, "default": 400, "unit": "steps",
    "description": "Of the sweep from 0 up to 1, down to -1, and back"},
  "period": {"type": "integer", "minimum": 4, "maximum": 256, "default": 32, "unit": "steps",
    "description": "Of the sine. Harmonics below half of it can be seen"},
  "periods": {"type": "integer", "minimum": 2, "maximum": 100, "default": 16, "description": "Periods to analyse"},
  "washout": {"type": "integer", "minimum": 0, "maximum": 100000, "default": 100, "unit": "steps",
    "description": "Played before the sweep, and dropped from the start of the sine"},
  "least_amplitude": {"type": "number", "minimum": 0, "default": 0.002,
    "description": "Smaller harmonics do not count, since the converters' rounding makes some. In the outputs' unit"},
  "standard_errors": {"type": "number", "minimum": 0, "default": 6,
    "description": "Nor do those within this many standard errors of the noise"},
  "channels_drawn": {"type": "integer", "minimum": 1, "maximum": 64, "default": 6,
    "description": "The figures show this many channels: those with the most harmonics"}
}})json";

constexpr const char* isolation_schema = R"json({"properties": {
  "steps": {"type": "integer", "minimum": 200, "maximum": 1000000, "default": 1000, "unit": "steps",
    "description": "Of random input, with five levels, to analyse"},
  "washout": {"type": "integer", "minimum": 0, "maximum": 100000, "default": 100, "unit": "steps",
    "description": "Dropped from the start; never fewer than the delays"},
  "delays": {"type": "integer", "minimum": 1, "maximum": 1000, "default": 8, "description": "Past inputs to look for"},
  "chi_squared": {"type": "number", "minimum": 0, "maximum": 100, "default": 48,
    "description": "Traces up to this count as chance. With four degrees of freedom, 48 is p = 1e-9"},
  "least_trace": {"type": "number", "minimum": 0, "default": 0.0002,
    "description": "Smaller traces (RMS) do not count. In the outputs' unit: about one level of a 16-bit reading"}
}})json";

template <class Assay, class Protocol>
class Check : public squarc::Metric {
 public:
  explicit Check(const squarc::Json& parameters) : protocol_(nlohmann::json(parameters).get<Protocol>()) {}

  [[nodiscard]] std::vector<std::string> value_names() const override {
    return {Assay::value_names.begin(), Assay::value_names.end()};
  }
  [[nodiscard]] bool draws() const override { return true; }

  void check(const squarc::Device& device) const override {
    if (device.levels.empty()) return;
    throw squarc::InputError("this check needs a substrate that takes any input in [-1, 1]. Remove one of the two.");
  }

  [[nodiscard]] std::unique_ptr<squarc::Assay> prepare(const squarc::Device& device,
                                                       std::uint64_t seed) const override {
    return std::make_unique<Assay>(protocol_, device.channels, seed);
  }

  [[nodiscard]] squarc::Reading analyse_recording(std::span<const double> /*input*/,
                                                  squarc::MatrixView /*states*/) const override {
    throw squarc::Withheld("it plays signals of its own, so it needs a substrate that can be driven");
  }

 private:
  Protocol protocol_;
};

}  // namespace
}  // namespace bench

SQUARC_PLUGIN(squarc::component<squarc::Metric, bench::Check<bench::ResponseAssay, bench::ResponseProtocol>>(
                  {"bench_check", "1", "The response to a sweep, and the harmonics under a sine",
                   bench::response_schema}),
              squarc::component<squarc::Metric, bench::Check<bench::IsolationAssay, bench::IsolationProtocol>>(
                  {"isolation_check", "1", "With a card that has no memory in the rig: whether the instrument has any",
                   bench::isolation_schema}))
