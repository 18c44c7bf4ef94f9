// An electrode array behind converters and switches: the board, or a model of one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "squarc/matrix.hpp"
#include "squarc/substrate.h"

namespace electrodes {

inline constexpr double voltage_limit = 5;  // volts, of either sign
// Each half of the array has its own converter outputs.
inline constexpr std::size_t most_driven_in_half = 16;

enum class Connection : std::uint8_t { read, driven, grounded };

// Its destructor grounds every electrode.
class Instrument {
 public:
  virtual ~Instrument() = default;

  // Called once for each candidate, before it is played. A model takes its noise and its drift from the context.
  virtual void begin(const squarc_context& context) = 0;

  // Grounds every electrode until the sample is at rest, connects each as given, plays `volts` at the fixed sample
  // rate, and grounds them again. `volts` has a row for each step and a column for each driven electrode, in their
  // order. `readings` gets, for each step, the volts on every electrode at its end; 0 for those not read.
  // Throws if it cannot give every step exactly so.
  virtual void play(std::span<const Connection> connections, squarc::MatrixView volts, squarc::Matrix& readings) = 0;
};

}  // namespace electrodes
