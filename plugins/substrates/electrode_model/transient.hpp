// Follows a circuit through time, from rest, while its driven electrodes hold one voltage after another.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "equations.hpp"

namespace electrodes {

class Transient {
 public:
  static constexpr std::size_t stages = 6;

  // `tolerance` bounds, in volts, the estimated error that each internal step leaves at the end of the hold.
  Transient(const Circuit& circuit, std::span<const Connection> connections, double tolerance);

  // `driven` has a voltage for each driven electrode. Throws CandidateFailure if it cannot keep to the tolerance.
  void hold(std::span<const double> driven, double seconds);

  // Change only that of an electrode that is read.
  double& voltage(std::size_t electrode) { return volts_[equations_.position(electrode)]; }

 private:
  template <std::size_t Stage>
  void take_stage(double step);
  double try_step(double step, bool is_last);

  Equations equations_;
  double tolerance_;
  double first_step_ = 1;  // as a share of the hold
  std::vector<double> volts_;
  std::vector<double> trial_;
  std::array<std::vector<double>, stages> increments_;
};

}  // namespace electrodes
