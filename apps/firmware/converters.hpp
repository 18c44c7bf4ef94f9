// The AD5372, with 32 outputs, and the eight ADS8688, with 8 inputs each, on one SPI bus.
#pragma once

#include "squarc/board/protocol.hpp"

namespace converters {

void begin();

// Sets the range. A chip that loses power forgets it, which the checks detect.
void prepare_outputs();
bool outputs_prepared();
void prepare_input(uint8_t electrode);
bool input_prepared(uint8_t electrode);

// The output changes at the next pulse on `pins::output_load`. The caller keeps to the limit.
void stage_output(uint8_t output, int16_t code);

// An ADS8688 answers one frame late, so each frame names the channel that its chip reads next.
struct InputFrame {
  uint8_t select;  // the levels of port A
  uint8_t command;
};
InputFrame frame_before(uint8_t electrode);
uint16_t read_input(InputFrame frame);  // in two's complement

constexpr uint8_t inputs_per_chip = 8;

}  // namespace converters
