#include "materials.hpp"

#include <algorithm>
#include <boost/random/normal_distribution.hpp>
#include <cmath>
#include <complex>
#include <numbers>
#include <string>

#include "squarc/errors.hpp"

namespace electrodes {
namespace {

using Point = std::complex<double>;

// Sticks of length L span a large plane from this many per L² on (Li and Zhang 2009).
constexpr double percolating_density = 5.637;
constexpr double most_bundles = 300;

struct Bundle {
  Point start;
  Point span;  // to its other end
  bool metallic;
  Node node;
};

Point point(Place place) { return {place.x, place.y}; }

double log_normal(double median, double disorder, squarc::Random& random) {
  return median * std::exp(disorder * boost::random::normal_distribution<double>()(random));
}

// In a frame where the bundle runs from 0 to 1.
Point seen_from(const Bundle& bundle, Point place) { return (place - bundle.start) / bundle.span; }

bool straddles(const Bundle& one, const Bundle& other) {
  return seen_from(other, one.start).imag() * seen_from(other, one.start + one.span).imag() < 0;
}

double distance(const Bundle& bundle, Point place) {
  const Point seen = seen_from(bundle, place);
  return std::abs((seen - std::clamp(seen.real(), 0.0, 1.0)) * bundle.span);
}

// Ohmic between two metals, tunnelling between two semiconductors, and rectifying too between one of each.
Junction junction(const Bundle& one, Node other, bool other_metallic, const Composite& composite,
                  squarc::Random& random) {
  const double conductance = log_normal(1 / composite.junction_resistance, composite.disorder, random);
  if (one.metallic && other_metallic) return {one.node, other, conductance};
  const double polarity = static_cast<double>(one.metallic) - static_cast<double>(other_metallic);
  const double scale = composite.junction_voltage;
  return {one.node, other, conductance, polarity * composite.rectification * conductance / scale,
          conductance / (scale * scale)};
}

std::size_t bundle_count(double area, const Composite& composite) {
  const double count = std::round(percolating_density * area / std::pow(composite.bundle_length, 2) *
                                  composite.concentration / composite.percolation_threshold);
  if (count > most_bundles) {
    throw squarc::InputError("this sample would have " + std::to_string(std::lround(count)) + " bundles; the most is " +
                             std::to_string(std::lround(most_bundles)) +
                             ". Lower 'concentration', or raise 'bundle_length'.");
  }
  return static_cast<std::size_t>(count);
}

}  // namespace

void add_nanotubes(Circuit& circuit, Sample sample, const Composite& composite) {
  squarc::Random& random = sample.random;
  // The film is a square that reaches half a spacing past the electrodes.
  const double side = std::ranges::max(sample.places, {}, &Place::x).x + 1;
  std::vector<Bundle> bundles;
  for (std::size_t left = bundle_count(side * side, composite); left > 0; --left) {
    const Point centre{random.uniform(0, side) - 0.5, random.uniform(0, side) - 0.5};
    const Point span = std::polar(composite.bundle_length, random.uniform(0, std::numbers::pi));
    const Bundle bundle{centre - (span / 2.0), span, random.chance(composite.metallic_share),
                        circuit.add_node(log_normal(composite.bundle_capacitance, composite.disorder, random))};
    for (const Bundle& other : bundles) {
      if (!straddles(bundle, other) || !straddles(other, bundle)) continue;
      circuit.junctions.push_back(junction(bundle, other.node, other.metallic, composite, random));
    }
    for (Node index = 0; index < sample.places.size(); ++index) {
      if (distance(bundle, point(sample.places[index])) > composite.contact_radius) continue;
      circuit.junctions.push_back(junction(bundle, sample.first_electrode + index, true, composite, random));
    }
    bundles.push_back(bundle);
  }
}

void add_resistors(Circuit& circuit, Sample sample, double resistance, double disorder) {
  for (Node one = 0; one < sample.places.size(); ++one) {
    for (Node other = 0; other < one; ++other) {
      if (std::abs(point(sample.places[one]) - point(sample.places[other])) > 1.01) continue;
      circuit.junctions.push_back({sample.first_electrode + one, sample.first_electrode + other,
                                   log_normal(1 / resistance, disorder, sample.random)});
    }
  }
}

void add_leds(Circuit& circuit, const Sample& sample, double resistance, double forward_voltage) {
  constexpr double thermal = 2 * 0.025865;  // an ideality of 2, at 27 °C
  const double saturation = 1e-3 / std::expm1(forward_voltage / thermal);
  for (Node index = 0; index < sample.places.size(); ++index) {
    circuit.diodes.push_back({sample.first_electrode + index, ground, saturation, thermal, resistance});
  }
}

void add_sheet(Circuit& circuit, const Sample& sample) {
  constexpr double contact_siemens = 1;
  const Node sheet = circuit.add_node(circuit.capacitances[sample.first_electrode]);
  for (Node index = 0; index < sample.places.size(); ++index) {
    circuit.junctions.push_back({sample.first_electrode + index, sheet, contact_siemens});
  }
}

}  // namespace electrodes
