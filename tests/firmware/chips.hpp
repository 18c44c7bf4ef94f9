// The board's chips as their pins see them, with a network of resistors on the electrodes.
// It shares no constant with the firmware.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <set>
#include <string>
#include <vector>

constexpr std::size_t electrode_count = 64;
using Volts = std::array<double, electrode_count>;

// Siemens between two electrodes; on the diagonal, to ground.
using Conductances = std::array<Volts, electrode_count>;

// One time that electrodes were off ground.
struct Play {
  std::string roles;                            // g, r or d for each electrode
  std::vector<std::uint64_t> steps;             // the cycle at which each began
  std::uint64_t earliest_reading = UINT64_MAX;  // cycles into a step
  std::uint64_t latest_reading = 0;
};

class Ad5372 {
 public:
  Ad5372() {
    inputs_.fill(0x5554);
    load();
  }
  void select() { word_ = bytes_ = 0; }
  std::uint8_t transfer(std::uint8_t byte);
  bool deselect();  // false if the word made no sense
  void load() { outputs_ = inputs_; }
  [[nodiscard]] double volts(std::size_t output) const;

 private:
  std::uint32_t word_ = 0;
  std::uint32_t bytes_ = 0;
  std::uint32_t answer_ = 0;
  std::array<std::uint16_t, 32> inputs_{};
  std::array<std::uint16_t, 32> outputs_{};
  std::array<std::uint16_t, 2> offsets_{0x1555, 0x1555};
};

class Ads8688 {
 public:
  void select(double volts);  // samples the channel that an earlier frame named
  std::uint8_t transfer(std::uint8_t byte);
  bool deselect();
  [[nodiscard]] std::size_t channel() const { return channel_; }

 private:
  [[nodiscard]] std::size_t range_index() const { return (command_ >> 9U) - 5U; }

  std::uint16_t command_ = 0;
  std::uint32_t bytes_ = 0;
  std::uint16_t code_ = 0;
  std::size_t channel_ = 0;
  std::array<std::uint8_t, 8> ranges_{};
};

class Chips {
 public:
  // The switches power up at random.
  explicit Chips(const Conductances& conductances);

  // The levels of ports A and C, as docs/bench.md wires them.
  void set_pins(std::uint8_t selects, std::uint8_t control, std::uint64_t cycle);
  std::uint8_t transfer(std::uint8_t byte, bool mode_1);

  // These happen when the SPI bus is next idle.
  void power_cycle_outputs() { outputs_fail_ = true; }
  void power_cycle_inputs() { inputs_fail_ = true; }

  [[nodiscard]] bool grounded() const;
  [[nodiscard]] const std::vector<Play>& plays() const { return plays_; }
  [[nodiscard]] double highest_volts() const { return highest_volts_; }
  [[nodiscard]] const std::set<std::string>& violations() const { return violations_; }

  // Of the pull resistors: what the pins show while the processor is in reset.
  static constexpr std::uint8_t resting_selects = 0xFF;
  static constexpr std::uint8_t resting_control = 0x7C;

 private:
  void set_control(std::uint8_t control, std::uint64_t cycle);
  void clock_bit(std::uint64_t cycle);
  void latch_crosspoints(std::uint64_t cycle);
  void settle();
  [[nodiscard]] std::bitset<16> feeds(std::size_t electrode) const;
  void require(bool holds, const char* violation);

  Conductances conductances_;
  std::uint8_t selects_ = resting_selects;
  std::uint8_t control_ = resting_control;
  std::bitset<16 * electrode_count> shifted_;  // both chains see the same bits
  std::size_t fresh_bits_ = 0;                 // clocked at 20 kHz or more
  std::uint64_t last_clock_ = 0;
  std::bitset<16 * electrode_count> crosspoints_;
  std::bitset<electrode_count> off_ground_;
  Ad5372 outputs_;
  std::array<Ads8688, 8> inputs_;
  bool outputs_fail_ = false;
  bool inputs_fail_ = false;
  std::string roles_;
  Volts volts_{};
  std::vector<Play> plays_;
  double highest_volts_ = 0;
  std::set<std::string> violations_;
};
