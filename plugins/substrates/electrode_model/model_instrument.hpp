// Converters, with their flaws, around a simulated circuit.
#pragma once

#include <vector>

#include "circuit.hpp"
#include "instrument.hpp"
#include "squarc/random.hpp"

namespace electrodes {

// model_schema.hpp gives the meanings and the units.
struct ModelSettings {
  double sample_rate = 0;
  int drive_bits = 0;
  int reading_bits = 0;
  double noise = 0;
  double drift = 0;
  double gain_drift = 0;
  double ghosting = 0;
  double tolerance = 0;
  std::uint64_t seed = 0;
};

class ModelInstrument : public Instrument {
 public:
  ModelInstrument(Circuit circuit, const ModelSettings& settings);

  void begin(const squarc_context& context) override;
  void play(std::span<const Connection> connections, squarc::MatrixView volts, squarc::Matrix& readings) override;

 private:
  void solve(squarc::MatrixView volts);

  Circuit fresh_;
  Circuit drifted_;
  ModelSettings settings_;
  std::vector<double> gains_;  // by node
  squarc::Random noise_{0};

  // The last play. Its repeats differ only in their noise.
  std::vector<Connection> connections_;
  std::vector<double> volts_;
  squarc::Matrix noiseless_;
};

}  // namespace electrodes
