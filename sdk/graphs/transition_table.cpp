#include "squarc/graphs/transition_table.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <utility>

namespace squarc {
namespace {

// For a node, beside its snapshot: the entry of the hash table, its bucket, and the allocator's headers.
constexpr std::size_t node_overhead = 112;
constexpr std::size_t allocation_overhead = 24;

// A row of -1 and 1 takes a bit for each channel, and any other its doubles. The length tells which.
std::string pack(std::span<const double> row) {
  if (!std::ranges::all_of(row, [](double value) { return std::abs(value) == 1; })) {
    return {reinterpret_cast<const char*>(row.data()), row.size_bytes()};
  }
  std::string packed((row.size() + 7) / 8, 0);
  auto* bytes = reinterpret_cast<unsigned char*>(packed.data());
  for (std::size_t channel = 0; channel < row.size(); ++channel) {
    bytes[channel / 8] |= static_cast<unsigned>(row[channel] > 0) << (channel % 8);
  }
  return packed;
}

constexpr auto signs_of_byte = [] {
  std::array<std::array<double, 8>, 256> signs{};
  for (std::size_t byte = 0; byte < signs.size(); ++byte) {
    for (std::size_t bit = 0; bit < 8; ++bit) signs[byte][bit] = ((byte >> bit) & 1U) == 0 ? -1 : 1;
  }
  return signs;
}();

void unpack(const std::string& packed, std::span<double> row) {
  if (packed.size() == row.size_bytes()) {
    std::memcpy(row.data(), packed.data(), packed.size());
    return;
  }
  const auto signs = [&](std::size_t byte) { return signs_of_byte[static_cast<unsigned char>(packed[byte])].data(); };
  const std::size_t whole = row.size() / 8;
  for (std::size_t byte = 0; byte < whole; ++byte) std::memcpy(&row[8 * byte], signs(byte), 8 * sizeof(double));
  if (whole < packed.size()) std::copy_n(signs(whole), row.size() % 8, &row[8 * whole]);
}

}  // namespace

TransitionTable::TransitionTable(Driver& driver, std::size_t channels, Matrix inputs, Outputs outputs)
    : driver_(driver), inputs_(std::move(inputs)), keeps_outputs_(outputs == Outputs::keep), row_(channels) {}

void TransitionTable::clear() {
  driver_at_ = unknown;
  nodes_.clear();
  snapshots_.clear();
  next_.clear();
  outputs_.clear();
  bytes_ = 0;
}

Node TransitionTable::rest() {
  driver_at_ = unknown;
  driver_.reset();
  return present();
}

Node TransitionTable::node_of(const std::string& snapshot) {
  const auto [entry, is_new] = nodes_.try_emplace(snapshot, static_cast<Node>(nodes()));
  if (is_new) {
    snapshots_.push_back(&entry->first);
    next_.resize(nodes() * inputs_.rows(), unknown);
    if (keeps_outputs_) outputs_.resize(next_.size());
    bytes_ += node_overhead + snapshot.size();
    bytes_ += inputs_.rows() * (sizeof(Node) + (keeps_outputs_ ? sizeof(std::string) : 0));
  }
  return entry->second;
}

void TransitionTable::read(Node from, std::size_t symbol, std::span<double> outputs) const {
  unpack(outputs_[step_of(from, symbol)], outputs);
}

Node TransitionTable::simulate(Node from, std::size_t symbol) {
  // Its place stays unknown if the step fails.
  if (std::exchange(driver_at_, unknown) != from) driver_.restore(snapshot(from));
  driver_.run(inputs_.view().slice(symbol, 1), row_.data());
  const Node to = present();
  const std::size_t step = step_of(from, symbol);
  if (keeps_outputs_) {
    outputs_[step] = pack(row_);
    bytes_ += allocation_overhead + outputs_[step].size();
  }
  return next_[step] = to;
}

Node TransitionTable::present() {
  driver_.save(saved_);
  return driver_at_ = node_of(saved_);
}

}  // namespace squarc
