// Messages to and from the board.
#pragma once

#include <array>
#include <optional>
#include <stdexcept>

#include "serial_port.hpp"
#include "squarc/board/protocol.hpp"

namespace electrodes {

// What spoils one attempt at a signal, and may not happen on the next.
struct Mishap : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Reply {
  enum class Kind : std::uint8_t { damaged, status, sample };
  Kind kind = Kind::damaged;
  std::uint8_t tag = 0;
  board::Condition condition{};  // of a status
};

class Link {
 public:
  // Only listens until the board has named itself, so that no other device, nor a boot loader, gets a byte.
  Link(const std::string& path, Clock::duration timeout);

  board::FrameWriter& compose(board::Kind kind, std::uint8_t tag);
  void send();

  // Nothing, if the deadline comes first. Throws if the board speaks another version.
  std::optional<Reply> receive(Clock::time_point deadline);

  // The rest of the sample just received.
  board::FrameReader& fields() { return reader_; }

  // Forgets what has come, and ends any partial frame at the board.
  void resynchronise();

  [[nodiscard]] Clock::time_point deadline() const { return Clock::now() + timeout_; }
  [[nodiscard]] const std::string& path() const { return port_.path(); }

 private:
  Reply parse();
  void write(std::span<const std::uint8_t> bytes);

  SerialPort port_;
  Clock::duration timeout_;
  board::FrameWriter writer_;
  board::FrameReader reader_;
  std::array<std::uint8_t, 4096> buffer_{};
  std::span<std::uint8_t> unread_;
};

}  // namespace electrodes
