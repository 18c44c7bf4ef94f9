// Echo state network: turns genes into a Network, and adds noise and partial observation.
#include <algorithm>
#include <boost/random/normal_distribution.hpp>
#include <cmath>

#include "kernel.hpp"
#include "schema.hpp"
#include "squarc/numerics/blas.hpp"
#include "squarc/random.hpp"
#include "squarc/substrate.hpp"

namespace esn {

NLOHMANN_JSON_SERIALIZE_ENUM(Activation, {{Activation::tanh, "tanh"},
                                          {Activation::sigmoid, "sigmoid"},
                                          {Activation::relu, "relu"},
                                          {Activation::identity, "identity"}})

namespace {

using squarc::Json;

constexpr std::size_t most_inputs = 1000;

squarc::Random structure(const Json& parameters, const char* purpose) {
  return squarc::Random(squarc::derive_seed(parameters.at("seed").get<std::uint64_t>(), purpose));
}

// Switches weights on in a fixed random order, so that a small change of density is a small change of network.
class Switchboard {
 public:
  Switchboard(std::size_t count, squarc::Random random) : turns_(random.permutation(count)) {}

  void apply(std::span<const double> weights, double density, std::span<double> switched) const {
    const auto on = static_cast<std::uint32_t>(std::lround(density * static_cast<double>(turns_.size())));
    for (std::size_t index = 0; index < turns_.size(); ++index) {
      const double weight = weights[index];
      switched[index] = turns_[index] < on ? weight : 0;
    }
  }

 private:
  std::vector<std::uint32_t> turns_;
};

class EchoStateNetwork {
 public:
  static squarc::Description describe(const Json& parameters) {
    const std::size_t nodes = parameters.at("nodes");
    const std::size_t inputs = parameters.at("inputs");
    const std::size_t observed = parameters.value("observed", nodes);
    if (observed > nodes) throw squarc::InputError("'observed' is above 'nodes'. Lower it, or leave it out for all.");
    squarc::Description description{.outputs = observed, .inputs = inputs, .most_inputs = most_inputs};
    for (const char* name : {"weight_scale", "spectral_radius", "input_scale", "bias_scale", "leak_rate", "density",
                             "input_density", "state_noise", "measurement_noise"}) {
      if (parameters.contains(name)) description.genes.push_back({name});
    }
    description.genes.insert(description.genes.end(),
                             {{"weights", {nodes, nodes}}, {"input_weights", {nodes, inputs}}, {"bias", {nodes}}});
    description.deterministic = parameters.at("state_noise") == 0 && parameters.at("measurement_noise") == 0;
    return description;
  }

  EchoStateNetwork(const Json& parameters, std::size_t inputs)
      : nodes_(parameters.at("nodes")),
        observed_(parameters.value("observed", nodes_)),
        gene_inputs_(parameters.at("inputs")),
        weight_switches_(nodes_ * nodes_, structure(parameters, "weights")),
        input_switches_(nodes_ * gene_inputs_, structure(parameters, "input weights")),
        further_inputs_(structure(parameters, "further inputs")),
        state_(nodes_) {
    network_.nodes = nodes_;
    network_.activation = parameters.at("activation");
    network_.input_weights.resize(inputs, padded(nodes_));
    network_.bias.resize(padded(nodes_));
  }

  void configure(const squarc::Genes& genes, const squarc::Context& context) {
    configure_weights(genes);
    configure_inputs(genes);
    network_.leak = genes["leak_rate"];
    state_noise_ = genes["state_noise"];
    measurement_noise_ = genes["measurement_noise"];
    noise_ = squarc::Random(context.noise_seed);
  }

  void reset() { std::ranges::fill(state_.x, 0); }

  void run(squarc::MatrixView input, std::span<double> output) {
    if (observed_ == nodes_ && state_noise_ == 0 && measurement_noise_ == 0) {
      advance(network_, state_, input, output.data());
      return;
    }
    std::vector<double> noiseless(nodes_);
    for (std::size_t step = 0; step < input.rows; ++step) {
      advance(network_, state_, input.slice(step, 1), noiseless.data());
      add_noise(std::span(state_.x).first(nodes_), state_noise_);
      const auto row = output.subspan(step * observed_, observed_);
      std::copy_n(state_.x.begin(), observed_, row.begin());
      add_noise(row, measurement_noise_);
    }
  }

 private:
  void configure_weights(const squarc::Genes& genes) {
    switched_.resize(nodes_, nodes_);
    weight_switches_.apply(genes.array("weights"), genes["density"], switched_.values());
    network_.weights = pack(switched_);
    if (genes.has("weight_scale")) {
      network_.weight_scale = genes["weight_scale"];
      return;
    }
    // A network without loops has radius 0 at any scale.
    const double wanted = genes["spectral_radius"];
    const double radius = squarc::spectral_radius(switched_);
    network_.weight_scale = radius > 0 ? wanted / radius : wanted;
  }

  void configure_inputs(const squarc::Genes& genes) {
    const double scale = genes["input_scale"];
    const double density = genes["input_density"];
    switched_.resize(nodes_, gene_inputs_);
    input_switches_.apply(genes.array("input_weights"), density, switched_.values());
    squarc::Random further = further_inputs_;
    const auto draw_further = [&] {
      const double weight = further.uniform(-1, 1);
      return further.chance(density) ? weight : 0;
    };
    for (std::size_t input = 0; input < network_.input_weights.rows(); ++input) {
      for (std::size_t node = 0; node < nodes_; ++node) {
        network_.input_weights(input, node) = scale * (input < gene_inputs_ ? switched_(node, input) : draw_further());
      }
    }
    const double bias_scale = genes.has("bias_scale") ? genes["bias_scale"] : scale;
    std::ranges::transform(genes.array("bias"), network_.bias.begin(), [=](double bias) { return bias_scale * bias; });
  }

  void add_noise(std::span<double> values, double deviation) {
    if (deviation == 0) return;
    boost::random::normal_distribution<double> normal(0, deviation);
    for (double& value : values) value += normal(noise_);
  }

  std::size_t nodes_;
  std::size_t observed_;
  std::size_t gene_inputs_;
  Switchboard weight_switches_;
  Switchboard input_switches_;
  squarc::Random further_inputs_;
  squarc::Matrix switched_;
  Network network_;
  State state_;
  double state_noise_ = 0;
  double measurement_noise_ = 0;
  squarc::Random noise_{0};
};

}  // namespace
}  // namespace esn

SQUARC_PLUGIN(squarc::substrate<esn::EchoStateNetwork>({"esn", "1", "Echo state network of leaky nodes", esn::schema,
                                                        esn::vector_platform()}))
