// Numbers as strings of bits, for substrates that take only -1 and 1 (Vibe 3.4.1 and A.3).
#pragma once

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <span>
#include <string>
#include <vector>

#include "squarc/errors.hpp"
#include "squarc/json.hpp"
#include "squarc/random.hpp"

namespace squarc {

struct BitFormat {
  // For the schema of a component that encodes.
  static constexpr const char* properties = R"({
    "encoding": {"enum": ["tally", "binary", "distributed"], "default": "tally",
      "description": "The bits of a value weigh 1 each; or ..., 4, 2, 1; or 1, 2, 4, 8 repeated"},
    "shuffle": {"type": "boolean", "default": true, "description": "Each value's bits come in a fixed random order"},
    "interleave": {"type": "boolean", "default": true,
      "description": "Values that share a string take turns, bit by bit. If not, they follow one another"},
    "invert": {"type": "boolean", "default": false, "description": "Exchanges ones and zeros"}
  })";

  explicit BitFormat(const Json& parameters)
      : encoding(parameters.at("encoding")),
        shuffle(parameters.at("shuffle")),
        interleave(parameters.at("interleave")),
        invert(parameters.at("invert")) {}

  std::string encoding;
  bool shuffle;
  bool interleave;
  bool invert;
};

// A value's bits form groups with the weights 1, 2, 4..., and each group fills up before the next starts. Groups hold
// one bit in a tally, four in a distributed code, and all in a binary one.
class BitCode {
 public:
  BitCode() = default;

  // The values share the string evenly. The first ones get the bits that are left over. Throws InputError.
  BitCode(const BitFormat& format, std::size_t values, std::size_t length, std::uint64_t seed)
      : one_(format.invert ? -1 : 1) {
    constexpr std::size_t exact_bits = 52;
    if (length < values) {
      throw InputError(std::to_string(values) + " values cannot share " + std::to_string(length) +
                       " bits. Raise 'bits'.");
    }
    if (format.encoding == "binary" && length > exact_bits * values) {
      throw InputError("a binary value has at most " + std::to_string(exact_bits) + " bits. Lower 'bits'.");
    }
    for (std::size_t value = 0; value < values; ++value) {
      std::vector<Bit> own = bits_of(format.encoding, (length + values - 1 - value) / values);
      capacities_.push_back(0);
      for (const Bit& bit : own) capacities_.back() += bit.weight;
      const auto order = Random(derive_seed(seed, "shuffle", value)).permutation(own.size());
      for (std::size_t place = 0; place < own.size(); ++place) {
        bits_.push_back(own[format.shuffle ? order[place] : place]);
        bits_.back().value = value;
        bits_.back().place = place;
      }
    }
    if (format.interleave) std::ranges::stable_sort(bits_, {}, &Bit::place);
  }

  [[nodiscard]] std::size_t length() const { return bits_.size(); }

  // Each value in [-1, 1] is rounded to the nearest count that its bits can hold. A one is 1, and a zero -1.
  void encode(std::span<const double> values, std::span<double> string) const {
    std::ranges::transform(bits_, string.begin(), [&](const Bit& bit) {
      const auto count = static_cast<std::uint64_t>(std::llround((values[bit.value] + 1) / 2 * capacities_[bit.value]));
      const std::uint64_t in_group = std::clamp(count, bit.group_start, bit.group_end) - bit.group_start;
      return (in_group & bit.weight) != 0 ? one_ : -one_;
    });
  }

 private:
  struct Bit {
    std::uint64_t weight;
    std::uint64_t group_start;  // the counts at which its group is empty, and full
    std::uint64_t group_end;
    std::size_t value = 0;
    std::size_t place = 0;  // among the bits of its value
  };

  static std::vector<Bit> bits_of(const std::string& encoding, std::size_t count) {
    std::size_t width = encoding == "distributed" ? 4 : 1;
    if (encoding == "binary") width = count;
    std::vector<Bit> bits;
    for (std::uint64_t start = 0; bits.size() < count; start = bits.back().group_end) {
      const std::uint64_t full = (std::uint64_t{1} << std::min(width, count - bits.size())) - 1;
      for (std::uint64_t weight = 1; weight <= full; weight *= 2) bits.push_back({weight, start, start + full});
    }
    if (encoding != "distributed") std::ranges::reverse(bits);  // as they are written: 3 is 000111, or 000011
    return bits;
  }

  double one_ = 1;
  std::vector<Bit> bits_;
  std::vector<std::uint64_t> capacities_;  // by value
};

}  // namespace squarc
