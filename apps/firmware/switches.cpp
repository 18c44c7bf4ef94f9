#include "switches.hpp"

#include "pins.hpp"

namespace switches {
namespace {

// Both chains share data and clock, and take a bit on the rising edge. The last electrode's bits go first.
[[gnu::always_inline]] inline void shift(bool bit) {
  if (bit) {
    pins::raise(pins::shift_data);
  } else {
    pins::lower(pins::shift_data);
  }
  pins::raise(pins::shift_clock);
  pins::lower(pins::shift_clock);
}

// The AD75019's shift register is dynamic, so nothing may pause between the first bit and the latch.
void latch_crosspoints(const Crosspoints& crosspoints) {
  for (uint8_t electrode = board::electrode_count; electrode-- > 0;) {
    for (uint16_t output = 0x8000; output != 0; output >>= 1U) shift((crosspoints[electrode] & output) != 0);
  }
  pins::pulse_low(pins::crosspoint_latch);
}

}  // namespace

void route(const Roles& roles, const Crosspoints& crosspoints) {
  latch_crosspoints(crosspoints);
  for (uint8_t electrode = board::electrode_count; electrode-- > 0;) shift(roles[electrode] != board::Role::grounded);
  pins::pulse_low(pins::switch_latch);
}

}  // namespace switches
