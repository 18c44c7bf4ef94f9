#include "model_instrument.hpp"

#include <algorithm>
#include <boost/random/normal_distribution.hpp>
#include <cmath>

#include "transient.hpp"

namespace electrodes {
namespace {

constexpr double reading_limit = 5.12;  // volts: the ADS8688's range that covers the drive

// Rounds to the nearest of 2^bits levels from -limit up.
class Converter {
 public:
  Converter(int bits, double limit) : limit_(limit), level_(std::ldexp(limit, 1 - bits)) {}
  double operator()(double volts) const {
    return level_ * std::rint(std::clamp(volts, -limit_, limit_ - level_) / level_);
  }

 private:
  double limit_;
  double level_;
};

}  // namespace

ModelInstrument::ModelInstrument(Circuit circuit, const ModelSettings& settings)
    : fresh_(std::move(circuit)), settings_(settings), gains_(fresh_.capacitances.size()) {}

// Each junction and each channel drifts its own way, as far as a random walk would be expected to.
void ModelInstrument::begin(const squarc_context& context) {
  const double age = std::sqrt(static_cast<double>(context.evaluation) / 1000);
  squarc::Random directions(squarc::derive_seed(settings_.seed, "drift"));
  const auto change = [&](double drift) {
    return std::exp(drift * age * boost::random::normal_distribution<double>()(directions));
  };
  for (double& gain : gains_) gain = change(settings_.gain_drift);
  drifted_ = fresh_;
  for (Junction& junction : drifted_.junctions) {
    const double factor = change(settings_.drift);
    for (double* term : {&junction.linear, &junction.quadratic, &junction.cubic}) *term *= factor;
  }
  noise_ = squarc::Random(context.noise_seed);
  connections_.clear();
}

void ModelInstrument::play(std::span<const Connection> connections, squarc::MatrixView volts,
                           squarc::Matrix& readings) {
  if (!std::ranges::equal(connections, connections_) || !std::ranges::equal(volts.values(), volts_)) {
    connections_.assign(connections.begin(), connections.end());
    volts_.clear();  // in case the solver fails
    solve(volts);
    volts_.assign(volts.values().begin(), volts.values().end());
  }
  const Converter convert(settings_.reading_bits, reading_limit);
  boost::random::normal_distribution<double> noise(0, settings_.noise);
  readings.resize(volts.rows, connections.size());
  for (std::size_t step = 0; step < volts.rows; ++step) {
    for (std::size_t electrode = 0; electrode < connections.size(); ++electrode) {
      readings(step, electrode) = connections[electrode] == Connection::read
                                      ? convert((gains_[electrode] * noiseless_(step, electrode)) + noise(noise_))
                                      : 0;
    }
  }
}

// Ghosting (Dale 6.5): one capacitor visits every electrode in turn, and shares its charge with each that floats.
void ModelInstrument::solve(squarc::MatrixView volts) {
  Transient circuit(drifted_, connections_, settings_.tolerance);
  const Converter convert(settings_.drive_bits, voltage_limit);
  std::vector<double> driven(volts.columns);
  double held = 0;
  noiseless_.resize(volts.rows, connections_.size());
  for (std::size_t step = 0; step < volts.rows; ++step) {
    std::ranges::transform(volts.row(step), driven.begin(), convert);
    circuit.hold(driven, 1 / settings_.sample_rate);
    for (std::size_t electrode = 0; electrode < connections_.size(); ++electrode) {
      double& voltage = circuit.voltage(electrode);
      if (connections_[electrode] == Connection::read) voltage += settings_.ghosting * (held - voltage);
      noiseless_(step, electrode) = held = voltage;
    }
  }
}

}  // namespace electrodes
