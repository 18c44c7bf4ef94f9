#include "squarc/graphs/patterns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>

#include "squarc/errors.hpp"
#include "squarc/suggest.hpp"

namespace squarc {
namespace {

constexpr std::size_t longest_counted = 20;

constexpr std::array property_names{"bracelet", "aperiodic", "balanced"};
constexpr std::array property_members{&PatternProperties::bracelet, &PatternProperties::aperiodic,
                                      &PatternProperties::balanced};

std::uint64_t mask_of(std::size_t length) {
  return length < longest_pattern ? (std::uint64_t{1} << length) - 1 : UINT64_MAX;
}

// Whether the test holds for some rotation by 1 to length - 1 places.
template <class Test>
bool any_rotation(std::uint64_t bits, std::size_t length, const Test& test) {
  for (std::size_t places = 1; places < length; ++places) {
    if (test(((bits << places) | (bits >> (length - places))) & mask_of(length))) return true;
  }
  return false;
}

bool is_least_of_bracelet(std::uint64_t bits, std::size_t length) {
  const auto is_less = [bits](std::uint64_t other) { return other < bits; };
  if (any_rotation(bits, length, is_less)) return false;
  std::uint64_t mirrored = 0;
  for (std::size_t place = 0; place < length; ++place) mirrored = (mirrored << 1U) | ((bits >> place) & 1U);
  return !is_less(mirrored) && !any_rotation(mirrored, length, is_less);
}

}  // namespace

PatternProperties PatternProperties::named(std::span<const std::string> names) {
  const std::vector<std::string> known(property_names.begin(), property_names.end());
  PatternProperties properties;
  for (const std::string& name : names) {
    const auto found = std::ranges::find(known, name);
    if (found == known.end()) {
      throw InputError(fmt::format("unknown property of patterns '{}'.{} Allowed: {}. With none, they are random.",
                                   name, did_you_mean(name, known), fmt::join(known, ", ")));
    }
    properties.*property_members[found - known.begin()] = true;
  }
  return properties;
}

std::vector<PatternProperties> PatternProperties::every_mix() {
  std::vector<PatternProperties> mixes(1);
  for (const auto member : property_members) {
    for (PatternProperties mix : std::vector(mixes)) {
      mix.*member = true;
      mixes.push_back(mix);
    }
  }
  return mixes;
}

std::string PatternProperties::name() const {
  std::vector<std::string> names;
  for (std::size_t index = 0; index < property_names.size(); ++index) {
    if (this->*property_members[index]) names.emplace_back(property_names[index]);
  }
  return names.empty() ? "random" : fmt::to_string(fmt::join(names, ","));
}

bool PatternSet::contains(std::uint64_t bits) const {
  if (properties.balanced && std::abs((2 * std::popcount(bits)) - static_cast<int>(length)) > 1) return false;
  if (properties.bracelet && !is_least_of_bracelet(bits, length)) return false;
  return !properties.aperiodic || !any_rotation(bits, length, [bits](std::uint64_t other) { return other == bits; });
}

// At worst, with 64 bits and every property, one draw in 1,300 is kept.
Pattern PatternSet::draw(Random& random) const {
  for (;;) {
    if (const std::uint64_t bits = random() & mask_of(length); contains(bits)) return {bits, length};
  }
}

std::optional<std::size_t> PatternSet::size() const {
  if (length > longest_counted) return std::nullopt;
  std::size_t count = 0;
  for (std::uint64_t bits = 0; bits <= mask_of(length); ++bits) count += contains(bits) ? 1 : 0;
  return count;
}

// From five bits on, even the patterns with every property are several.
bool PatternSet::has_several() const { return length >= 5 || size() > 1; }

}  // namespace squarc
