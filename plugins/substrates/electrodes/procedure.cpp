#include "procedure.hpp"

#include <algorithm>
#include <cmath>

#include "squarc/errors.hpp"
#include "squarc/numerics/median.hpp"
#include "squarc/random.hpp"

namespace electrodes {
namespace {

Connection connection_for(Role role) {
  if (role == Role::output) return Connection::read;
  return role == Role::ground ? Connection::grounded : Connection::driven;
}

double within_limit(double volts) {
  if (std::isnan(volts)) throw squarc::CandidateFailure("a voltage is not a number");
  return std::clamp(volts, -voltage_limit, voltage_limit);
}

}  // namespace

Procedure::Procedure(Instrument& instrument, const Protocol& protocol)
    : instrument_(&instrument), protocol_(protocol), readings_(protocol.repeats) {}

void Procedure::configure(Genome genome, const squarc_context& context) {
  genome_ = std::move(genome);
  repair(genome_.electrodes, protocol_.most_inputs);
  connections_.clear();
  outputs_.clear();
  for (const Electrode& electrode : genome_.electrodes) {
    if (electrode.role == Role::output) outputs_.push_back(connections_.size());
    connections_.push_back(connection_for(electrode.role));
  }
  instrument_->begin(context);
  if (protocol_.repeats > 1 && protocol_.calibration_steps > 0) drop_unstable_outputs();
}

void Procedure::run(squarc::MatrixView input, std::span<double> states) {
  if (input.rows == 0) return;
  play_repeats(input);
  std::ranges::fill(states, 0);
  const std::size_t size = connections_.size();
  std::vector<double> repeats(readings_.size());
  for (std::size_t step = 0; step < input.rows; ++step) {
    for (const std::size_t electrode : outputs_) {
      std::ranges::transform(readings_, repeats.begin(), [&](squarc::Matrix& one) { return one(step, electrode); });
      const double before = step == 0 ? 0 : states[((step - 1) * size) + electrode];
      // Dale eq. 4.1
      states[(step * size) + electrode] =
          ((1 - genome_.leak_rate) * before) + (genome_.leak_rate * squarc::median(repeats));
    }
  }
}

void Procedure::play_repeats(squarc::MatrixView input) {
  volts_.resize(input.rows, static_cast<std::size_t>(std::ranges::count(connections_, Connection::driven)));
  std::size_t column = 0;
  std::size_t inputs = 0;
  for (const Electrode& electrode : genome_.electrodes) {
    if (connection_for(electrode.role) != Connection::driven) continue;
    const bool is_input = electrode.role == Role::input;
    const std::size_t source = is_input ? inputs++ % input.columns : 0;
    for (std::size_t step = 0; step < input.rows; ++step) {
      volts_(step, column) = within_limit(is_input ? electrode.weight * input.row(step)[source] : electrode.control);
    }
    ++column;
  }
  for (squarc::Matrix& readings : readings_) {
    readings.resize(input.rows, connections_.size());
    instrument_->play(connections_, volts_, readings);
  }
}

void Procedure::drop_unstable_outputs() {
  squarc::Random random(squarc::derive_seed(0, "calibration"));
  squarc::Matrix signal(protocol_.calibration_steps, 1);
  for (double& value : signal.values()) value = random.uniform(-1, 1);
  play_repeats(signal);
  std::erase_if(outputs_, [this](std::size_t electrode) { return disagreement(electrode) > protocol_.repeat_limit; });
}

// The median, over pairs of repeats, of their RMS difference.
double Procedure::disagreement(std::size_t electrode) {
  std::vector<double> differences;
  for (std::size_t second = 1; second < readings_.size(); ++second) {
    for (std::size_t first = 0; first < second; ++first) {
      double sum = 0;
      for (std::size_t step = 0; step < volts_.rows(); ++step) {
        sum += std::pow(readings_[first](step, electrode) - readings_[second](step, electrode), 2);
      }
      differences.push_back(std::sqrt(sum / static_cast<double>(volts_.rows())));
    }
  }
  return squarc::median(differences);
}

}  // namespace electrodes
