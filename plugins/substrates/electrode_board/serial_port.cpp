#include "serial_port.hpp"

#include <fmt/core.h>
#include <libserialport.h>
#include <sys/file.h>
#include <sys/ioctl.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <system_error>
#include <utility>

#include "squarc/errors.hpp"

namespace electrodes {
namespace {

void release(sp_port* port) {
  sp_close(port);
  sp_free_port(port);
}

std::runtime_error in_use(const std::string& path) {
  return std::runtime_error(fmt::format("'{}' is in use by another program. Close that program first.", path));
}

sp_port* find_port(const std::string& path) {
  if (!std::filesystem::exists(path)) {
    throw squarc::InputError(fmt::format("there is no '{}'. Plug the board in, or correct 'port'.", path));
  }
  sp_port* port = nullptr;
  if (!std::filesystem::is_character_file(path) || sp_get_port_by_name(path.c_str(), &port) != SP_OK) {
    throw squarc::InputError(fmt::format("'{}' is not a serial port. Correct 'port'.", path));
  }
  return port;
}

// At least 1, since libserialport takes 0 to mean for ever.
unsigned milliseconds_until(Clock::time_point deadline) {
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
  return static_cast<unsigned>(std::max<std::int64_t>(1, left.count()));
}

}  // namespace

SerialPort::SerialPort(std::string path, int baud_rate) : path_(std::move(path)), port_(find_port(path_), release) {
  if (sp_open(port_.get(), SP_MODE_READ_WRITE) != SP_OK) {
    const int error = sp_last_error_code();
    if (error == EBUSY || error == EWOULDBLOCK) throw in_use(path_);
    throw std::runtime_error(fmt::format("cannot open '{}': {}.{}", path_, std::generic_category().message(error),
                                         error == EACCES ? " Join the group that owns it, usually dialout." : ""));
  }
  claim();
  checked(sp_set_baudrate(port_.get(), baud_rate));
  checked(sp_set_bits(port_.get(), 8));
  checked(sp_set_parity(port_.get(), SP_PARITY_NONE));
  checked(sp_set_stopbits(port_.get(), 1));
  checked(sp_set_flowcontrol(port_.get(), SP_FLOWCONTROL_NONE));
}

SerialPort::~SerialPort() { ::ioctl(descriptor_, TIOCNXCL); }

// libserialport takes no lock, and other programs use either of these two. Root can open an exclusive terminal.
void SerialPort::claim() {
  checked(sp_get_port_handle(port_.get(), &descriptor_));
  int exclusive = 0;
  ::ioctl(descriptor_, TIOCGEXCL, &exclusive);
  if (exclusive != 0 || ::flock(descriptor_, LOCK_EX | LOCK_NB) != 0) throw in_use(path_);
  ::ioctl(descriptor_, TIOCEXCL);
}

bool SerialPort::write(std::span<const std::uint8_t> bytes, Clock::time_point deadline) {
  const int count = checked(sp_blocking_write(port_.get(), bytes.data(), bytes.size(), milliseconds_until(deadline)));
  return std::cmp_equal(count, bytes.size());
}

std::span<std::uint8_t> SerialPort::read(std::span<std::uint8_t> buffer, Clock::time_point deadline) {
  // After a hang-up a read spins until its time is up, and only the next call reports the error. So reads are short.
  constexpr unsigned longest_read_ms = 50;
  int count = 0;
  do {
    checked(sp_input_waiting(port_.get()));
    count = checked(sp_blocking_read_next(port_.get(), buffer.data(), buffer.size(),
                                          std::min(longest_read_ms, milliseconds_until(deadline))));
  } while (count == 0 && Clock::now() < deadline);
  return buffer.first(static_cast<std::size_t>(count));
}

void SerialPort::discard_input() { checked(sp_flush(port_.get(), SP_BUF_INPUT)); }

int SerialPort::checked(int result) const {
  if (result >= 0) return result;
  const int error = result == SP_ERR_FAIL ? sp_last_error_code() : ENOTSUP;
  throw std::runtime_error(
      fmt::format("lost the port '{}': {}. Check the cable.", path_, std::generic_category().message(error)));
}

}  // namespace electrodes
