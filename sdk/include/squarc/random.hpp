#pragma once

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <string_view>
#include <utility>
#include <vector>

namespace squarc {

// SplitMix64 (Steele, Lea and Flood 2014). Its draws are the same with every standard library, unlike those of the
// std:: distributions. For other distributions, pass it to Boost.Random.
class Random {
 public:
  using result_type = std::uint64_t;

  explicit Random(std::uint64_t seed) : state_(seed) {}

  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return UINT64_MAX; }

  result_type operator()() {
    std::uint64_t bits = state_ += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31U);
  }

  // In [0, 1).
  double uniform() { return static_cast<double>((*this)() >> 11U) * 0x1p-53; }
  double uniform(double low, double high) { return low + ((high - low) * uniform()); }
  std::size_t below(std::size_t count) { return static_cast<std::size_t>(uniform() * static_cast<double>(count)); }
  bool chance(double probability) { return uniform() < probability; }

  std::vector<std::uint32_t> permutation(std::size_t count) {
    std::vector<std::uint32_t> order(count);
    std::iota(order.begin(), order.end(), 0U);
    for (std::size_t left = count; left > 1; --left) std::swap(order[left - 1], order[below(left)]);
    return order;
  }

 private:
  std::uint64_t state_;
};

// The seed of an independent stream, named by a path of numbers and words: derive_seed(seed, "search", run).
inline std::uint64_t derive_seed(std::uint64_t seed, std::uint64_t label) { return Random(Random(seed)() ^ label)(); }

inline std::uint64_t derive_seed(std::uint64_t seed, std::string_view label) {
  for (const char letter : label) seed = derive_seed(seed, static_cast<unsigned char>(letter));
  return derive_seed(seed, label.size());
}

template <class First, class Second, class... Rest>
std::uint64_t derive_seed(std::uint64_t seed, const First& first, const Second& second, const Rest&... rest) {
  return derive_seed(derive_seed(seed, first), second, rest...);
}

}  // namespace squarc
