// A serial port that this process alone holds: 8 bits, no parity, no flow control.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

struct sp_port;

namespace electrodes {

using Clock = std::chrono::steady_clock;

// Every member throws if the device has gone.
class SerialPort {
 public:
  SerialPort(std::string path, int baud_rate);
  SerialPort(const SerialPort&) = delete;
  SerialPort& operator=(const SerialPort&) = delete;
  ~SerialPort();

  // Returns false if the deadline came first.
  bool write(std::span<const std::uint8_t> bytes, Clock::time_point deadline);

  // Returns the part of the buffer that it filled, which is empty if nothing came by the deadline.
  std::span<std::uint8_t> read(std::span<std::uint8_t> buffer, Clock::time_point deadline);

  void discard_input();
  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  void claim();
  int checked(int result) const;  // NOLINT(modernize-use-nodiscard)

  std::string path_;
  std::unique_ptr<sp_port, void (*)(sp_port*)> port_;
  int descriptor_ = -1;
};

}  // namespace electrodes
