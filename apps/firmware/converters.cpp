#include "converters.hpp"

#include "pins.hpp"

namespace converters {
namespace {

constexpr uint16_t mid_scale = 0x8000;

// AD5372: the first byte of a word.
constexpr uint8_t no_operation = 0x00;
constexpr uint8_t first_offset_register = 0x02;
constexpr uint8_t offset_registers = 2;
constexpr uint8_t read_back = 0x05;
constexpr uint8_t write_first_output = 0xC0 + 8;
constexpr uint16_t symmetric_offset = 0x2000;

// ADS8688.
constexpr uint8_t read_first_channel = 0xC0;
constexpr uint8_t first_range_register = 0x05;
constexpr uint8_t range_5_12_volts = 1;
constexpr uint8_t select_none = 0xFF;

[[gnu::always_inline]] inline uint8_t transfer(uint8_t byte) {
  SPDR = byte;
  while (bit_is_clear(SPSR, SPIF)) {
  }
  return SPDR;
}

[[gnu::always_inline]] inline uint16_t transfer16(uint16_t word) {
  const uint16_t high = transfer(word >> 8U);
  return (high << 8U) | transfer(word & 0xFFU);
}

uint16_t output_word(uint8_t command, uint16_t data) {
  pins::lower(pins::output_select);
  transfer(command);
  const uint16_t answer = transfer16(data);
  pins::raise(pins::output_select);
  return answer;
}

uint8_t range_register(uint8_t electrode, bool write) {
  const uint8_t address = first_range_register + (electrode % inputs_per_chip);
  PORTA = frame_before(electrode).select;
  transfer((address << 1U) | (write ? 1U : 0U));
  const uint8_t answer = transfer16(write ? range_5_12_volts << 8U : 0) & 0xFFU;
  PORTA = select_none;
  return answer;
}

}  // namespace

void begin() {
  DDRB = _BV(PB0) | _BV(PB1) | _BV(PB2);    // SS, which as an input could end master mode; SCK; MOSI
  PORTB = _BV(PB3);                         // an absent chip answers with ones
  SPCR = _BV(SPE) | _BV(MSTR) | _BV(CPHA);  // mode 1, 4 MHz
}

void prepare_outputs() {
  for (uint8_t index = 0; index < offset_registers; ++index) {
    output_word(first_offset_register + index, symmetric_offset);
  }
}

bool outputs_prepared() {
  for (uint8_t index = 0; index < offset_registers; ++index) {
    output_word(read_back, (0x100U + first_offset_register + index) << 7U);
    if ((output_word(no_operation, 0) & 0x3FFFU) != symmetric_offset) return false;
  }
  return true;
}

void prepare_input(uint8_t electrode) { range_register(electrode, true); }
bool input_prepared(uint8_t electrode) { return range_register(electrode, false) == range_5_12_volts; }

void stage_output(uint8_t output, int16_t code) {
  output_word(write_first_output + output, static_cast<uint16_t>(code) ^ mid_scale);
}

InputFrame frame_before(uint8_t electrode) {
  return {static_cast<uint8_t>(~(1U << (electrode / inputs_per_chip))),
          static_cast<uint8_t>(read_first_channel + (4 * (electrode % inputs_per_chip)))};
}

uint16_t read_input(InputFrame frame) {
  PORTA = frame.select;
  transfer(frame.command);
  transfer(0);
  const uint16_t code = transfer16(0);
  PORTA = select_none;
  return code ^ mid_scale;
}

}  // namespace converters
