// A card without memory, seen through a leak filter, gives y(n) = f(u(n)) + λ y(n-1) + noise, with any f for each
// channel but one λ for all. The input has few levels, so f is a mean for each. What that fit leaves must not depend on
// past inputs.
#include "isolation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace bench {
namespace {

constexpr std::array inputs{-1.0, -0.5, 0.0, 0.5, 1.0};

double dot(const Trace& one, const Trace& other) {
  return std::transform_reduce(one.begin(), one.end(), other.begin(), 0.0);
}

std::string verdict(double largest_trace, bool read_anything) {
  if (largest_trace > 0) return fmt::format("NOT isolated: the instrument has memory, of {:.2g} RMS", largest_trace);
  return read_anything ? "Isolated: no memory was found in the instrument" : "No verdict: every channel read 0";
}

}  // namespace

IsolationAssay::IsolationAssay(const IsolationProtocol& protocol, std::size_t channels, std::uint64_t seed)
    : protocol_(protocol), channels_(channels), levels_(std::max(protocol.washout, protocol.delays) + protocol.steps) {
  squarc::Random random(seed);
  for (std::size_t& level : levels_) level = random.below(inputs.size());
}

// For each of the last steps, the trace's mean over the steps that had the same input `delay` earlier.
Trace IsolationAssay::explained(std::span<const double> trace, std::size_t delay) const {
  const auto levels = std::span(levels_).last(trace.size() + delay);
  std::array<double, inputs.size()> sums{};
  std::array<double, inputs.size()> counts{};
  for (std::size_t step = 0; step < trace.size(); ++step) {
    sums[levels[step]] += trace[step];
    ++counts[levels[step]];
  }
  Trace means(trace.size());
  for (std::size_t step = 0; step < trace.size(); ++step) means[step] = sums[levels[step]] / counts[levels[step]];
  return means;
}

Trace IsolationAssay::beyond_present_input(std::span<const double> trace) const {
  Trace rest = explained(trace, 0);
  std::ranges::transform(trace, rest, rest.begin(), std::minus<>());
  return rest;
}

// The RMS of what the input `delay` earlier explains; 0 if chance would explain as much.
double IsolationAssay::remembered(const Trace& rest, std::size_t delay) const {
  const Trace part = explained(rest, delay);
  const auto steps = static_cast<double>(rest.size());
  const double squares = dot(part, part);
  return steps * squares > protocol_.chi_squared * dot(rest, rest) ? std::sqrt(squares / steps) : 0;
}

squarc::Reading IsolationAssay::conduct(squarc::Driver& driver, std::vector<squarc::Figure>* figures) {
  Trace input(levels_.size());
  std::ranges::transform(levels_, input.begin(), [](std::size_t level) { return inputs[level]; });
  std::vector<std::pair<Trace, Trace>> channels;  // y(n) and y(n-1), less their means for u(n)
  double products = 0;
  double squares = 0;
  for (const Trace& trace : play(driver, input, channels_, input.size() - protocol_.steps - 1)) {
    const auto& [now, before] = channels.emplace_back(beyond_present_input(std::span(trace).last(protocol_.steps)),
                                                      beyond_present_input(std::span(trace).first(protocol_.steps)));
    products += dot(now, before);
    squares += dot(before, before);
  }
  const double kept = squares > 0 ? std::clamp(products / squares, 0.0, 1.0) : 0;  // λ

  squarc::Series traces{"", squarc::Series::Mark::line, Trace(protocol_.delays), Trace(protocol_.delays)};
  std::iota(traces.x.begin(), traces.x.end(), 1);
  for (auto& [rest, before] : channels) {
    std::ranges::transform(rest, before, rest.begin(), [=](double y, double last) { return y - (kept * last); });
    for (std::size_t delay = 1; delay <= protocol_.delays; ++delay) {
      const double trace = remembered(rest, delay);
      if (trace > protocol_.least_trace) traces.y[delay - 1] = std::max(traces.y[delay - 1], trace);
    }
  }
  const double largest = std::ranges::max(traces.y);
  if (figures) figures->push_back({verdict(largest, squares > 0), "delay", "trace of a past input, RMS", {traces}});
  return {{largest, largest > 0 ? 1.0 : 0.0, 1 - kept}, {}};
}

}  // namespace bench
