// The electrode board as an instrument.
#pragma once

#include <vector>

#include "instrument.hpp"
#include "link.hpp"

namespace electrodes {

struct BoardSettings {
  std::string port;
  std::uint16_t period = 0;  // ticks
  Clock::duration rest{};
  Clock::duration timeout{};
  std::size_t retries = 0;
};

// Electrodes are off ground only inside `play`.
class Board : public Instrument {
 public:
  explicit Board(BoardSettings settings);

  void begin(const squarc_context& /*context*/) override {}
  void play(std::span<const Connection> connections, squarc::MatrixView volts, squarc::Matrix& readings) override;

 private:
  void attempt(std::span<const Connection> connections, squarc::Matrix& readings);
  void send_ground();
  void ground_and_rest();
  void start(std::span<const Connection> connections, std::size_t steps);
  bool send_codes(std::size_t played);
  void send_drive(std::size_t count);
  void await(board::Condition condition);
  Reply next_reply(Clock::time_point deadline);
  void receive_sample(std::size_t step, std::span<const Connection> connections, std::span<double> volts);

  BoardSettings settings_;
  Link link_;
  std::uint8_t tag_ = 0;
  bool answered_ = true;  // the last `ground`
  std::vector<std::int16_t> codes_;
  std::size_t sent_ = 0;  // codes
};

}  // namespace electrodes
