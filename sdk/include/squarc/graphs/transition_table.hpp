// What a deterministic substrate does in each state, simulated once and then remembered.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "squarc/driver.hpp"

namespace squarc {

// A state. They are numbered in the order in which they were met.
using Node = std::uint32_t;

// Nothing else may move the driver between a `clear` and the last new transition.
class TransitionTable {
 public:
  enum class Outputs : std::uint8_t { keep, drop };

  // A symbol is the index of a row of `inputs`. The driver needs snapshots.
  TransitionTable(Driver& driver, std::size_t channels, Matrix inputs, Outputs outputs);

  // Forgets every node.
  void clear();

  Node rest();
  Node node_of(const std::string& snapshot);
  [[nodiscard]] const std::string& snapshot(Node node) const { return *snapshots_[node]; }

  // Simulates the step if it is new.
  Node follow(Node from, std::size_t symbol) {
    const Node known = next(from, symbol);
    return known == unknown ? simulate(from, symbol) : known;
  }

  // These two are for a step that was followed.
  [[nodiscard]] Node next(Node from, std::size_t symbol) const { return next_[step_of(from, symbol)]; }
  void read(Node from, std::size_t symbol, std::span<double> outputs) const;

  [[nodiscard]] std::size_t nodes() const { return snapshots_.size(); }
  [[nodiscard]] std::size_t channels() const { return row_.size(); }
  // An estimate of the memory that it holds.
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  static constexpr Node unknown = UINT32_MAX;

  [[nodiscard]] std::size_t step_of(Node from, std::size_t symbol) const { return (from * inputs_.rows()) + symbol; }
  Node simulate(Node from, std::size_t symbol);
  Node present();

  Driver& driver_;
  Matrix inputs_;
  bool keeps_outputs_;
  Node driver_at_ = unknown;
  std::unordered_map<std::string, Node> nodes_;
  std::vector<const std::string*> snapshots_;  // by node; the keys above
  std::vector<Node> next_;                     // by step
  std::deque<std::string> outputs_;            // by step, packed
  std::size_t bytes_ = 0;
  std::vector<double> row_;  // scratch
  std::string saved_;        // scratch
};

}  // namespace squarc
