// How a configuration is measured on any instrument (Dale 6.3).
#pragma once

#include <span>
#include <vector>

#include "genome.hpp"
#include "instrument.hpp"

namespace electrodes {

struct Protocol {
  std::size_t most_inputs = 1;  // input electrodes
  std::size_t repeats = 1;
  std::size_t calibration_steps = 0;
  double repeat_limit = 0;  // volts, RMS
};

class Procedure {
 public:
  Procedure(Instrument& instrument, const Protocol& protocol);

  // Repairs the genome, and plays the calibration signal to find the outputs that are unstable.
  void configure(Genome genome, const squarc_context& context);

  // From rest. The input electrodes take the columns of `input` in turn. `states` has a column for each electrode.
  void run(squarc::MatrixView input, std::span<double> states);

 private:
  void play_repeats(squarc::MatrixView input);
  void drop_unstable_outputs();
  [[nodiscard]] double disagreement(std::size_t electrode);

  Instrument* instrument_;
  Protocol protocol_;
  Genome genome_;
  std::vector<Connection> connections_;
  std::vector<std::size_t> outputs_;  // the electrodes that are read and stable
  squarc::Matrix volts_;
  std::vector<squarc::Matrix> readings_;  // of each repeat
};

}  // namespace electrodes
