#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "squarc/errors.hpp"

namespace squarc {

// Where a value stands in the user's input, for messages.
struct Place {
  std::string file;
  std::string pointer{};  // RFC 6901

  Place operator/(std::string_view key) const {
    Place child{file, pointer + '/'};
    for (const char letter : key) {
      if (letter == '~' || letter == '/') {
        child.pointer += letter == '~' ? "~0" : "~1";
      } else {
        child.pointer += letter;
      }
    }
    return child;
  }

  Place operator/(std::size_t index) const { return *this / std::to_string(index); }

  [[nodiscard]] std::string text() const { return pointer.empty() ? file : file + ", at " + pointer; }
  [[noreturn]] void fail(const std::string& problem) const { throw InputError(text() + ": " + problem); }

  // Adds this place to the complaints of code that does not know it.
  template <class Action>
  auto blame(const Action& action) const {  // NOLINT(modernize-use-nodiscard): the action may return nothing
    try {
      return action();
    } catch (const InputError& error) {
      fail(error.what());
    }
  }
};

}  // namespace squarc
