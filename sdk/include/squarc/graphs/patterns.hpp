// Random and engineered bit patterns (Vibe appendix C, III-A).
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "squarc/random.hpp"

namespace squarc {

inline constexpr std::size_t longest_pattern = 64;

// Played from the highest of its `length` bits to the lowest. A 0 is the input -1.
struct Pattern {
  std::uint64_t bits;
  std::size_t length;

  [[nodiscard]] std::size_t operator[](std::size_t step) const { return (bits >> (length - 1 - step)) & 1U; }
  bool operator==(const Pattern&) const = default;
};

// With none of them, every pattern is allowed.
struct PatternProperties {
  bool bracelet = false;   // it is the least of its rotations and their mirror images
  bool aperiodic = false;  // it is no repetition of a shorter pattern
  bool balanced = false;   // its counts of 0 and 1 differ by at most one

  // Throws InputError for a name that is not one of the three.
  static PatternProperties named(std::span<const std::string> names);
  static std::vector<PatternProperties> every_mix();
  // Such as "bracelet,balanced", or "random".
  [[nodiscard]] std::string name() const;
};

// All patterns of one length with some properties. It is never empty.
struct PatternSet {
  PatternProperties properties;
  std::size_t length;

  [[nodiscard]] bool contains(std::uint64_t bits) const;
  // Uniformly.
  Pattern draw(Random& random) const;
  // Nothing if the patterns are too long to count.
  [[nodiscard]] std::optional<std::size_t> size() const;
  [[nodiscard]] bool has_several() const;
};

}  // namespace squarc
