#include "housing.hpp"

#include <nlohmann/json.hpp>

#include "materials.hpp"
#include "squarc/errors.hpp"

namespace electrodes {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Composite, concentration, percolation_threshold, bundle_length, contact_radius,
                                   metallic_share, junction_resistance, junction_voltage, rectification,
                                   bundle_capacitance, disorder)

namespace {

void add_material(Circuit& circuit, const Sample& sample, const nlohmann::json& parameters) {
  const std::string material = parameters.at("material");
  if (material == "cnt") add_nanotubes(circuit, sample, parameters.get<Composite>());
  if (material == "resistor") add_resistors(circuit, sample, parameters.at("resistance"), parameters.at("disorder"));
  if (material == "led") add_leds(circuit, sample, parameters.at("led_resistance"), parameters.at("led_voltage"));
  if (material == "short") add_sheet(circuit, sample);
}

}  // namespace

std::size_t sample_count(const squarc::Json& parameters) {
  return parameters.contains("samples") ? parameters.at("samples").size() : 1;
}

Circuit housing_circuit(const squarc::Json& parameters) {
  const std::size_t size = parameters.at("size");
  const std::size_t samples = sample_count(parameters);
  if (samples == 0 || size % samples != 0) {
    throw squarc::InputError(std::to_string(samples) + " 'samples' cannot share " + std::to_string(size) +
                             " electrodes equally. List 1, 2 or 4.");
  }
  Circuit circuit;
  for (std::size_t electrode = 0; electrode < size; ++electrode) {
    circuit.junctions.push_back({circuit.add_node(parameters.at("electrode_capacitance")), ground,
                                 1 / parameters.at("electrode_resistance").get<double>()});
  }
  const std::vector<Place> places = sample_layout(size / samples);
  for (std::size_t index = 0; index < samples; ++index) {
    nlohmann::json own = parameters;
    if (parameters.contains("samples")) own.update(parameters.at("samples").at(index));
    const squarc::Random random(squarc::derive_seed(own.at("seed").get<std::uint64_t>(), "sample", index));
    add_material(circuit, {static_cast<Node>(index * places.size()), places, random}, own);
  }
  return circuit;
}

}  // namespace electrodes
