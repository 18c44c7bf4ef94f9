// A passive circuit. Every current rises with its voltage, so the solver's matrices are positive definite.
#pragma once

#include <cstdint>
#include <vector>

namespace electrodes {

using Node = std::uint32_t;
inline constexpr Node ground = UINT32_MAX;

// I = linear v + quadratic v² + cubic v³, where v = V(from) - V(to). It needs quadratic² <= 3 linear cubic.
struct Junction {
  Node from = ground;
  Node to = ground;
  double linear = 0;  // siemens
  double quadratic = 0;
  double cubic = 0;
};

// Shockley's diode with a resistor in series: I = saturation (exp((v - I resistance) / thermal) - 1).
struct Diode {
  Node from = ground;
  Node to = ground;
  double saturation = 0;  // amperes
  double thermal = 0;     // volts: the ideality times kT/q
  double resistance = 0;  // ohms, above 0
};

struct Circuit {
  std::vector<double> capacitances;  // farads from each node to ground, above 0. The electrodes come first
  std::vector<Junction> junctions{};
  std::vector<Diode> diodes{};

  Node add_node(double capacitance) {
    capacitances.push_back(capacitance);
    return static_cast<Node>(capacitances.size() - 1);
  }
};

}  // namespace electrodes
