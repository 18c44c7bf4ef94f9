// Frames on the electrode board's serial line: COBS(message, CRC-16), then a zero byte.
// The firmware includes this too, so it is C++14 without the C++ library, and `int` may have 16 bits.
#pragma once

#include <stdint.h>  // NOLINT(modernize-deprecated-headers)

namespace board {

template <class Item, uint16_t count>
struct Array {
  Item& operator[](uint16_t index) { return items[index]; }
  const Item& operator[](uint16_t index) const { return items[index]; }
  Item items[count];  // NOLINT(modernize-avoid-c-arrays)
};

constexpr uint8_t longest_message = 132;
constexpr uint8_t framing_bytes = 4;  // COBS, CRC and the delimiter
constexpr uint8_t delimiter = 0;
constexpr uint16_t crc_start = 0xFFFF;

// CRC-16/CCITT-FALSE: x^16 + x^12 + x^5 + 1, a byte at a time. A message followed by its CRC gives 0.
inline uint16_t crc_update(uint16_t crc, uint8_t byte) {
  auto mix = static_cast<uint8_t>((crc >> 8U) ^ byte);
  mix ^= static_cast<uint8_t>(mix >> 4U);
  const auto high = static_cast<uint8_t>(crc ^ static_cast<uint8_t>(mix << 4U) ^ static_cast<uint8_t>(mix >> 3U));
  const auto low = static_cast<uint8_t>(static_cast<uint8_t>(mix << 5U) ^ mix);
  return static_cast<uint16_t>((static_cast<uint16_t>(high) << 8U) | low);
}

// Builds one frame from a message of at most `longest_message` bytes. Numbers are big-endian.
class FrameWriter {
 public:
  void begin() {
    marker_ = 0;
    size_ = 1;
    crc_ = crc_start;
  }

  void put8(uint8_t byte) {
    crc_ = crc_update(crc_, byte);
    stuff(byte);
  }

  void put16(uint16_t number) {
    put8(static_cast<uint8_t>(number >> 8U));
    put8(static_cast<uint8_t>(number));
  }

  // Returns the number of bytes to send.
  uint8_t finish() {
    put16(crc_);
    stuff(0);
    bytes_[marker_] = delimiter;
    return size_;
  }

  const uint8_t* bytes() { return bytes_.items; }

 private:
  // COBS: a zero becomes a marker, which holds the distance to the next one.
  void stuff(uint8_t byte) {
    if (byte == 0) {
      bytes_[marker_] = static_cast<uint8_t>(size_ - marker_);
      marker_ = size_++;
    } else {
      bytes_[size_++] = byte;
    }
  }

  uint8_t marker_ = 0;
  uint8_t size_ = 0;
  uint16_t crc_ = 0;
  Array<uint8_t, longest_message + framing_bytes> bytes_{};
};

enum class Arrival : uint8_t { nothing, message, damage };

// Takes a stream apart, with the same small work for each byte. It recovers at the next delimiter.
class FrameReader {
 public:
  // After `message`, the getters give its fields in order, until the next call.
  Arrival take(uint8_t byte) {
    if (byte == delimiter) return end_frame();
    if (to_marker_ > 0) {
      --to_marker_;
      store(byte);
      return Arrival::nothing;
    }
    if (started_) {
      store(0);
    } else {
      started_ = true;
      size_ = 0;
      crc_ = crc_start;
    }
    to_marker_ = static_cast<uint8_t>(byte - 1);
    return Arrival::nothing;
  }

  [[gnu::warn_unused_result]] uint8_t left() const { return static_cast<uint8_t>(size_ - position_); }
  uint8_t get8() { return position_ < size_ ? bytes_[position_++] : 0; }

  uint16_t get16() {
    const uint16_t high = get8();
    return static_cast<uint16_t>((high << 8U) | get8());
  }

 private:
  static constexpr uint8_t crc_bytes = 2;
  static constexpr uint8_t too_long = longest_message + crc_bytes + 1;

  void store(uint8_t byte) {
    crc_ = crc_update(crc_, byte);
    if (size_ < too_long) bytes_[size_++] = byte;
  }

  Arrival end_frame() {
    if (!started_) return Arrival::nothing;
    const bool intact = to_marker_ == 0 && size_ > crc_bytes && size_ < too_long && crc_ == 0;
    started_ = false;
    to_marker_ = 0;
    position_ = 0;
    size_ = intact ? static_cast<uint8_t>(size_ - crc_bytes) : 0;
    return intact ? Arrival::message : Arrival::damage;
  }

  bool started_ = false;
  uint8_t to_marker_ = 0;
  uint8_t size_ = 0;
  uint8_t position_ = 0;
  uint16_t crc_ = 0;
  Array<uint8_t, too_long> bytes_{};
};

}  // namespace board
