// An ATmega2560 in simavr, wired to the chips. It replaces simavr's SPI, whose timing is wrong.
#pragma once

#include <deque>
#include <string>

#include "chips.hpp"

struct avr_t;
struct avr_uart_t;

constexpr std::uint64_t cycles_per_ms = 16000;

class Mega {
 public:
  Mega(const std::string& image, Chips& chips);
  Mega(const Mega&) = delete;
  Mega& operator=(const Mega&) = delete;
  ~Mega() = default;

  void run_for(std::uint64_t cycles);
  [[nodiscard]] std::uint64_t cycle() const;
  void reset();

  // The next byte on the SPI bus takes this much longer.
  void delay_spi(std::uint64_t cycles) { spi_delay_ = cycles; }

  std::deque<std::uint8_t> to_board;
  std::string to_host;

 private:
  void follow_pins();
  void feed_uart();
  void start_transfer(std::uint8_t byte);

  avr_t* avr_;
  avr_uart_t* uart_ = nullptr;
  Chips* chips_;
  std::uint32_t registers_ = 0;
  std::uint64_t next_byte_ = 0;
  std::uint64_t spi_delay_ = 0;
  std::uint8_t spi_answer_ = 0;
};
