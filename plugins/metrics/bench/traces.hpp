#pragma once

#include <span>
#include <vector>

#include "squarc/driver.hpp"

namespace bench {

using Trace = std::vector<double>;

// Plays `input` from rest, and returns each channel's states after the first `washout`.
inline std::vector<Trace> play(squarc::Driver& driver, std::span<const double> input, std::size_t channels,
                               std::size_t washout) {
  squarc::Matrix states(input.size(), channels);
  driver.reset();
  driver.run({input.data(), input.size(), 1}, states.data());
  std::vector<Trace> traces(channels);
  for (std::size_t channel = 0; channel < channels; ++channel) {
    for (std::size_t step = washout; step < input.size(); ++step) traces[channel].push_back(states(step, channel));
  }
  return traces;
}

}  // namespace bench
