// Nodal analysis of a circuit whose electrodes are connected in one way: C dv/dt = I(v).
// Vectors hold the unknown nodes, then the driven electrodes in order, then ground. A node that cannot affect a reading
// is left out.
#pragma once

#include <span>
#include <vector>

#include "circuit.hpp"
#include "instrument.hpp"
#include "sparse.hpp"

namespace electrodes {

class Equations {
 public:
  Equations(const Circuit& circuit, std::span<const Connection> connections);

  [[nodiscard]] std::size_t unknowns() const { return capacitances_.size(); }
  [[nodiscard]] std::size_t length() const { return length_; }
  [[nodiscard]] std::size_t position(std::size_t electrode) const { return positions_[electrode]; }
  [[nodiscard]] std::span<const double> capacitances() const { return capacitances_; }

  // Adds I(v), the current into each node.
  void add_currents(std::span<const double> volts, std::span<double> currents) const;
  // Factorises Newton's matrix, rate C - dI/dv, for `solve`.
  void linearise(std::span<const double> volts, double rate);
  void solve(std::span<double> currents) const { system_.solve(currents); }

 private:
  template <class Element>
  std::vector<Element> renumbered(const std::vector<Element>& elements) const;
  void stamp(Node from, Node to, double conductance);

  std::vector<double> capacitances_;
  std::vector<Node> positions_;  // of each node of the circuit
  std::size_t length_ = 0;
  std::vector<Junction> junctions_;  // these two join positions
  std::vector<Diode> diodes_;
  SparseSystem system_;
};

}  // namespace electrodes
