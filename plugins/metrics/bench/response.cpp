#include "response.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>

#include "traces.hpp"

namespace bench {
namespace {

using squarc::Series;

double phase(std::size_t step, std::size_t period) {
  return 2 * std::numbers::pi * static_cast<double>(step) / static_cast<double>(period);
}

// After `washout` steps at 0: up to 1, down to -1, and back.
Trace sweep(const ResponseProtocol& protocol) {
  Trace input(protocol.washout);
  for (std::size_t step = 0; step <= protocol.sweep_steps; ++step) {
    input.push_back(std::asin(std::sin(phase(step, protocol.sweep_steps))) / std::asin(1));
  }
  return input;
}

Trace sine(const ResponseProtocol& protocol) {
  Trace input(protocol.washout + (protocol.periods * protocol.period));
  for (std::size_t step = 0; step < input.size(); ++step) input[step] = std::sin(phase(step, protocol.period));
  return input;
}

// Amplitude by multiple of the sine's frequency, for those harmonics that stand above the noise.
Series harmonics(const Trace& trace, const ResponseProtocol& protocol) {
  // The noise is what differs from one period to the next.
  double squares = 0;
  for (std::size_t step = protocol.period; step < trace.size(); ++step) {
    squares += std::pow(trace[step] - trace[step - protocol.period], 2);
  }
  const auto steps = static_cast<double>(trace.size());
  const double variance = squares / (2 * (steps - static_cast<double>(protocol.period)));
  const double floor = std::max(protocol.least_amplitude, protocol.standard_errors * std::sqrt(2 * variance / steps));

  Series found{"", Series::Mark::points};
  for (std::size_t multiple = 1; 2 * multiple < protocol.period; ++multiple) {
    std::complex<double> sum;
    for (std::size_t step = 0; step < trace.size(); ++step) {
      sum += trace[step] * std::polar(1.0, phase(multiple * step, protocol.period));
    }
    if (const double amplitude = 2 * std::abs(sum) / steps; amplitude > floor) {
      found.x.push_back(static_cast<double>(multiple));
      found.y.push_back(amplitude);
    }
  }
  return found;
}

// The RMS of the overtones over that of all the harmonics.
double distortion(const Series& spectrum) {
  double overtones = 0;
  double all = 0;
  for (std::size_t index = 0; index < spectrum.x.size(); ++index) {
    const double power = std::pow(spectrum.y[index], 2);
    all += power;
    if (spectrum.x[index] > 1) overtones += power;
  }
  return all > 0 ? std::sqrt(overtones / all) : 0;
}

struct Channel {
  Series sweep;
  Series spectrum;
  double span = 0;
};

void draw(std::span<const Channel> channels, std::vector<squarc::Figure>& figures) {
  squarc::Figure sweeps{"Response to a sweep", "input", "output"};
  squarc::Figure spectra{"Harmonics under a sine", "multiple of the sine's frequency", "amplitude, dB re 1"};
  for (const Channel& channel : channels) {
    sweeps.series.push_back(channel.sweep);
    if (channel.spectrum.x.empty()) continue;
    Series& spectrum = spectra.series.emplace_back(channel.spectrum);
    spectrum.name = channel.sweep.name;
    for (double& amplitude : spectrum.y) amplitude = 20 * std::log10(amplitude);
  }
  figures.push_back(std::move(sweeps));
  if (!spectra.series.empty()) figures.push_back(std::move(spectra));
}

}  // namespace

squarc::Reading ResponseAssay::conduct(squarc::Driver& driver, std::vector<squarc::Figure>* figures) {
  Trace ramp = sweep(protocol_);
  const std::vector<Trace> swept = play(driver, ramp, channels_, protocol_.washout);
  const std::vector<Trace> waves = play(driver, sine(protocol_), channels_, protocol_.washout);
  ramp.erase(ramp.begin(), ramp.begin() + static_cast<std::ptrdiff_t>(protocol_.washout));

  std::vector<Channel> channels;
  for (std::size_t index = 0; index < channels_; ++index) {
    const auto [lowest, highest] = std::ranges::minmax(swept[index]);
    channels.push_back({{"channel " + std::to_string(index), Series::Mark::line, ramp, swept[index]},
                        harmonics(waves[index], protocol_),
                        highest - lowest});
  }
  std::ranges::sort(channels, std::greater<>(),
                    [](const Channel& channel) { return std::pair(channel.spectrum.x.size(), channel.span); });
  if (figures) draw(std::span(channels).first(std::min(channels_, protocol_.channels_drawn)), *figures);
  const Series& richest = channels.front().spectrum;
  return {{static_cast<double>(richest.x.size()), distortion(richest),
           std::ranges::max_element(channels, {}, &Channel::span)->span},
          {}};
}

}  // namespace bench
