#include "reservoir_layer.hpp"

#include <algorithm>
#include <cmath>

#include "squarc/errors.hpp"

namespace architectures {
namespace {

constexpr std::size_t most_known_bytes = std::size_t{128} << 20U;
constexpr std::size_t bytes_per_entry = 128;  // beside its key and its state

}  // namespace

ReservoirLayer::ReservoirLayer(squarc::Driver& substrate, const squarc::Description& description)
    : substrate_(substrate),
      channels_(description.outputs),
      deterministic_(description.deterministic),
      steppable_(description.steppable) {}

std::span<const double> ReservoirLayer::respond(std::span<const double> bits) {
  if (!deterministic_) return play(bits);
  key_.resize(bits.size());
  std::ranges::transform(bits, key_.begin(), [](double bit) { return bit > 0 ? '1' : '0'; });
  if (const auto found = known_.find(key_); found != known_.end()) return found->second;
  const std::span<const double> state = play(bits);
  if (known_.size() * (key_.size() + state.size_bytes() + bytes_per_entry) > most_known_bytes) forget();
  known_.try_emplace(key_, state.begin(), state.end());
  return state;
}

std::span<const double> ReservoirLayer::play(std::span<const double> bits) {
  const std::size_t at_once = steppable_ ? 1 : bits.size();  // only the last state is wanted
  states_.resize(at_once, channels_);
  substrate_.reset();
  for (std::size_t first = 0; first < bits.size(); first += at_once) {
    substrate_.run({&bits[first], at_once, 1}, states_.data());
  }
  const std::span<const double> state = states_.row(at_once - 1);
  // Pooling would turn a NaN into a bit, and hide it from the host.
  if (!std::ranges::all_of(state, [](double value) { return std::isfinite(value); })) {
    throw squarc::CandidateFailure("the states are not finite");
  }
  return state;
}

}  // namespace architectures
