// What can lie on the electrodes of one sample, as elements added to a circuit.
#pragma once

#include <span>

#include "circuit.hpp"
#include "layout.hpp"
#include "squarc/random.hpp"

namespace electrodes {

struct Sample {
  Node first_electrode = 0;
  std::span<const Place> places;
  squarc::Random random;
};

// model_schema.hpp gives the meanings and the units.
struct Composite {
  double concentration = 0;
  double percolation_threshold = 0;
  double bundle_length = 0;
  double contact_radius = 0;
  double metallic_share = 0;
  double junction_resistance = 0;
  double junction_voltage = 0;
  double rectification = 0;
  double bundle_capacitance = 0;
  double disorder = 0;
};

// Bundles are sticks dropped at random. Those that cross, or touch an electrode, share a junction.
void add_nanotubes(Circuit& circuit, Sample sample, const Composite& composite);

// A resistor between each two neighbouring electrodes.
void add_resistors(Circuit& circuit, Sample sample, double resistance, double disorder);

// A diode and its resistor from each electrode to ground. It passes 1 mA at `forward_voltage`.
void add_leds(Circuit& circuit, const Sample& sample, double resistance, double forward_voltage);

// A conductive sheet over all the electrodes.
void add_sheet(Circuit& circuit, const Sample& sample);

}  // namespace electrodes
