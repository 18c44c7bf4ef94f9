#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace squarc {

// What one row of a task's input becomes.
struct Encoding {
  std::size_t inputs = 1;
  std::size_t steps = 1;         // the state is read after the last
  std::vector<double> levels{};  // the only values that it gives; empty for any in [-1, 1]
};

// Turns a task's input into what a substrate can take. After `start`, all threads share it.
class Encoder {
 public:
  static constexpr const char* kind = "encoder";

  virtual ~Encoder() = default;
  // Called once, first, with the length of a row. Throws InputError if the parameters do not suit it.
  virtual Encoding start(std::size_t values) = 0;
  // `row` is in [-1, 1]. `encoded` is steps by inputs, row-major.
  virtual void encode(std::span<const double> row, std::span<double> encoded) const = 0;
};

}  // namespace squarc
