#include "equations.hpp"

#include <algorithm>
#include <boost/math/special_functions/lambert_w.hpp>
#include <cmath>

#include "squarc/random.hpp"

namespace electrodes {
namespace {

// (I + saturation) resistance / thermal, which Lambert's W gives in closed form.
double scaled_current(const Diode& diode, double volts) {
  const double scale = diode.saturation * diode.resistance / diode.thermal;
  constexpr double largest_exponent = 600;  // only a trial step that will be rejected goes so far
  return boost::math::lambert_w0(scale * std::exp(std::fmin(scale + (volts / diode.thermal), largest_exponent)));
}

double current(const Diode& diode, double volts) {
  return (scaled_current(diode, volts) * diode.thermal / diode.resistance) - diode.saturation;
}

double conductance(const Diode& diode, double volts) {
  const double scaled = scaled_current(diode, volts);
  return scaled / ((1 + scaled) * diode.resistance);
}

double current(const Junction& junction, double volts) {
  return volts * (junction.linear + (volts * (junction.quadratic + (volts * junction.cubic))));
}

double conductance(const Junction& junction, double volts) {
  return junction.linear + (volts * ((2 * junction.quadratic) + (3 * volts * junction.cubic)));
}

template <class Action>
void for_each_element(const std::vector<Junction>& junctions, const std::vector<Diode>& diodes, const Action& action) {
  for (const Junction& junction : junctions) action(junction);
  for (const Diode& diode : diodes) action(diode);
}

// The electrodes that are read, and the nodes that reach one without passing a driven or grounded electrode.
std::vector<bool> find_unknowns(const Circuit& circuit, std::span<const Connection> connections) {
  std::vector<bool> unknown(circuit.capacitances.size());
  for (std::size_t node = 0; node < connections.size(); ++node) unknown[node] = connections[node] == Connection::read;
  for (bool grown = true; grown;) {
    grown = false;
    for_each_element(circuit.junctions, circuit.diodes, [&](const auto& element) {
      if (element.from == ground || element.to == ground || unknown[element.from] == unknown[element.to]) return;
      const Node other = unknown[element.from] ? element.to : element.from;
      if (other >= connections.size()) unknown[other] = grown = true;
    });
  }
  return unknown;
}

}  // namespace

Equations::Equations(const Circuit& circuit, std::span<const Connection> connections) {
  const std::vector<bool> unknown = find_unknowns(circuit, connections);
  auto next_driven = static_cast<Node>(std::count(unknown.begin(), unknown.end(), true));
  length_ = next_driven + static_cast<std::size_t>(std::ranges::count(connections, Connection::driven)) + 1;
  positions_.assign(unknown.size(), static_cast<Node>(length_ - 1));
  for (std::size_t node = 0; node < unknown.size(); ++node) {
    if (node < connections.size() && connections[node] == Connection::driven) positions_[node] = next_driven++;
    if (!unknown[node]) continue;
    positions_[node] = static_cast<Node>(unknowns());
    capacitances_.push_back(circuit.capacitances[node]);
  }
  junctions_ = renumbered(circuit.junctions);
  diodes_ = renumbered(circuit.diodes);

  std::vector<std::pair<Node, Node>> links;
  for_each_element(junctions_, diodes_, [&](const auto& element) {
    if (std::max(element.from, element.to) < unknowns()) links.emplace_back(element.from, element.to);
  });
  system_ = SparseSystem(unknowns(), links);
}

// Those that touch an unknown node. They are shuffled, as a run of sums into one node would make each wait for the
// last.
template <class Element>
std::vector<Element> Equations::renumbered(const std::vector<Element>& elements) const {
  std::vector<Element> kept;
  for (const std::uint32_t index : squarc::Random(0).permutation(elements.size())) {
    Element element = elements[index];
    for (Node* end : {&element.from, &element.to}) {
      *end = *end == ground ? static_cast<Node>(length_ - 1) : positions_[*end];
    }
    if (std::min(element.from, element.to) < unknowns()) kept.push_back(element);
  }
  return kept;
}

void Equations::add_currents(std::span<const double> volts, std::span<double> currents) const {
  for_each_element(junctions_, diodes_, [&](const auto& element) {
    const double flow = current(element, volts[element.from] - volts[element.to]);
    currents[element.from] -= flow;
    currents[element.to] += flow;
  });
}

void Equations::linearise(std::span<const double> volts, double rate) {
  std::ranges::fill(system_.values(), 0);
  std::ranges::transform(capacitances_, system_.values().begin(), [=](double farads) { return rate * farads; });
  for_each_element(junctions_, diodes_, [&](const auto& element) {
    stamp(element.from, element.to, conductance(element, volts[element.from] - volts[element.to]));
  });
  system_.factorise();
}

void Equations::stamp(Node from, Node to, double conductance) {
  const auto [lower, higher] = std::minmax(from, to);
  system_.values()[lower] += conductance;
  if (higher >= unknowns()) return;
  system_.values()[higher] += conductance;
  system_.values()[system_.slot(lower, higher)] -= conductance;
}

}  // namespace electrodes
