// Encoders for a task with more inputs than the substrate takes.
#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <numeric>

#include "squarc/encoder.hpp"
#include "squarc/matrix.hpp"
#include "squarc/plugin.hpp"
#include "squarc/random.hpp"

namespace mixing {
namespace {

class Serial : public squarc::Encoder {
 public:
  static constexpr const char* schema = R"({"properties": {}})";

  explicit Serial(const squarc::Json& /*parameters*/) {}

  squarc::Encoding start(std::size_t values) override { return {1, values}; }
  void encode(std::span<const double> row, std::span<double> encoded) const override {
    std::ranges::copy(row, encoded.begin());
  }
};

class Projection : public squarc::Encoder {
 public:
  static constexpr const char* schema = R"({"properties": {
    "inputs": {"type": "integer", "minimum": 1, "maximum": 1000, "default": 1,
      "description": "How many mixes the substrate gets"},
    "seed": {"type": "integer", "minimum": 0, "default": 1, "description": "Fixes the mixes"}
  }})";

  explicit Projection(const squarc::Json& parameters)
      : inputs_(parameters.at("inputs")), seed_(parameters.at("seed")) {}

  // The magnitudes of each mix's weights add up to 1, which keeps it within [-1, 1].
  squarc::Encoding start(std::size_t values) override {
    squarc::Random random(squarc::derive_seed(seed_, "projection"));
    weights_.resize(inputs_, values);
    for (std::size_t input = 0; input < inputs_; ++input) {
      double total = 0;
      for (double& weight : weights_.row(input)) {
        weight = random.uniform(-1, 1);
        total += std::abs(weight);
      }
      for (double& weight : weights_.row(input)) weight /= total;
    }
    return {inputs_, 1};
  }

  void encode(std::span<const double> row, std::span<double> encoded) const override {
    for (std::size_t input = 0; input < inputs_; ++input) {
      const double mix = std::inner_product(row.begin(), row.end(), weights_.view().row(input).begin(), 0.0);
      encoded[input] = std::clamp(mix, -1.0, 1.0);  // against rounding
    }
  }

 private:
  std::size_t inputs_;
  std::uint64_t seed_;
  squarc::Matrix weights_;
};

}  // namespace
}  // namespace mixing

SQUARC_PLUGIN(squarc::component<squarc::Encoder, mixing::Serial>(
                  {"serial", "1", "Plays a row's values one after another into one input", mixing::Serial::schema}),
              squarc::component<squarc::Encoder, mixing::Projection>(
                  {"projection", "1", "Plays fixed random mixes of a row's values", mixing::Projection::schema}))
