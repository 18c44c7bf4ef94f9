// The control lines. Port A selects the eight ADS8688, and port C has these.
#pragma once

#include <avr/io.h>

namespace pins {

enum Line : uint8_t {
  shift_data,        // D37
  shift_clock,       // D36
  crosspoint_latch,  // D35, active low
  switch_latch,      // D34
  switch_disable,    // D33: high, or floating, grounds every electrode
  output_select,     // D32, active low
  output_load,       // D31, active low
  output_enable,     // D30: low, or floating, holds every output at 0 V
};

// Each is one instruction, so interrupts may use them too.
[[gnu::always_inline]] inline void raise(Line line) { PORTC |= 1U << line; }
[[gnu::always_inline]] inline void lower(Line line) { PORTC &= ~(1U << line); }

[[gnu::always_inline]] inline void pulse_low(Line line) {
  lower(line);
  raise(line);
}

// Takes the lines over at the levels that their resistors gave them.
inline void begin() {
  PORTA = 0xFF;
  DDRA = 0xFF;
  PORTC = _BV(crosspoint_latch) | _BV(switch_latch) | _BV(switch_disable) | _BV(output_select) | _BV(output_load);
  DDRC = 0xFF;
}

}  // namespace pins
