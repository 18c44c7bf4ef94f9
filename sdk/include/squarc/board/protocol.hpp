// What the electrode board and its host say to each other. docs/bench.md gives each message's fields.
#pragma once

#include "squarc/board/frame.hpp"

namespace board {

// A status starts with these two in every version.
constexpr Array<uint8_t, 6> signature{{'s', 'q', 'u', 'a', 'r', 'c'}};
constexpr uint8_t protocol_version = 1;

constexpr uint32_t baud_rate = 500000;

// Every message starts with its kind and a tag. The board repeats the tag of the last `ground` or `start`.
enum class Kind : uint8_t { none = 0, ground = 1, start = 2, drive = 3, status = 0x81, sample = 0x82 };

enum class Role : uint8_t { grounded, read, driven };

// A status is sent only while every electrode is grounded.
enum class Condition : uint8_t {
  idle,
  armed,
  finished,
  restarted,
  watchdog_restarted,
  damaged_frame,
  bad_message,
  out_of_order,
  over_limit,
  too_many_driven,
  bad_period,
  host_silent,
  starved,
  missed_sample,
  no_output_converter,
  no_input_converter,
};

constexpr uint8_t electrode_count = 64;
constexpr uint8_t outputs_per_half = 16;
constexpr uint32_t most_steps = 100000000;

// Codes are signed, with 0 for 0 V.
constexpr double volts_per_drive_code = 20.0 / 65536;
constexpr double volts_per_reading_code = 10.24 / 65536;
constexpr int16_t drive_code_limit = 16384;  // 5 V

constexpr uint8_t codes_per_drive = 32;
constexpr uint16_t queue_codes = 3072;  // how far the host may send ahead of the samples that it has received
constexpr uint16_t silence_limit_ms = 500;

constexpr uint8_t microseconds_per_tick = 4;
constexpr uint16_t longest_period_ticks = 50000;

// A sample of every electrode but a driven one may fill 80% of the line: 25 microseconds for a byte of 20.
// The firmware's own work sets the floor, which is that of 12 electrodes.
constexpr uint16_t shortest_period_ticks(uint8_t electrodes_in_use) {
  const uint16_t readings = (electrodes_in_use < 12 ? 12 : electrodes_in_use) - 1;
  const uint16_t bytes = framing_bytes + 4 + (2 * readings);
  return ((bytes * 25) + microseconds_per_tick - 1) / microseconds_per_tick;
}

inline void begin_message(FrameWriter& writer, Kind kind, uint8_t tag) {
  writer.begin();
  writer.put8(static_cast<uint8_t>(kind));
  writer.put8(tag);
}

}  // namespace board
