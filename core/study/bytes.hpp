// Numbers and lists as little-endian bytes, for jobs and for the study. A list starts with its length, as 64 bits.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>

namespace squarc {

static_assert(std::endian::native == std::endian::little && sizeof(std::size_t) == sizeof(std::uint64_t));

namespace detail {

template <class Value>
void append(std::string& bytes, const Value& value) {
  if constexpr (std::is_arithmetic_v<Value>) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof(value));
  } else {
    append(bytes, value.size());
    if constexpr (std::is_arithmetic_v<typename Value::value_type>) {
      bytes.append(reinterpret_cast<const char*>(value.data()), value.size() * sizeof(value[0]));
    } else {
      for (const auto& item : value) append(bytes, item);
    }
  }
}

inline void require_bytes(std::string_view bytes, std::size_t count) {
  if (count > bytes.size()) throw std::runtime_error("a record is damaged: it ends early");
}

inline void take_raw(std::string_view& bytes, void* target, std::size_t count) {
  require_bytes(bytes, count);
  if (count > 0) std::memcpy(target, bytes.data(), count);
  bytes.remove_prefix(count);
}

template <class Value>
void take(std::string_view& bytes, Value& value) {
  if constexpr (std::is_arithmetic_v<Value>) {
    take_raw(bytes, &value, sizeof(value));
  } else {
    std::size_t length = 0;
    take(bytes, length);
    require_bytes(bytes, length);
    value.resize(length);
    if constexpr (std::is_arithmetic_v<typename Value::value_type>) {
      take_raw(bytes, value.data(), length * sizeof(value[0]));
    } else {
      for (auto& item : value) take(bytes, item);
    }
  }
}

}  // namespace detail

template <class... Values>
std::string to_bytes(const Values&... values) {
  std::string bytes;
  (detail::append(bytes, values), ...);
  return bytes;
}

template <class... Values>
void from_bytes(std::string_view bytes, Values&... values) {
  (detail::take(bytes, values), ...);
}

}  // namespace squarc
