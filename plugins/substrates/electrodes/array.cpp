#include "array.hpp"

#include "schema.hpp"
#include "squarc/substrate.hpp"

namespace electrodes {
namespace {

using squarc::InputError;
using squarc::Json;

std::string role_gene(std::size_t electrode) { return "electrodes/" + std::to_string(electrode) + "/role"; }

}  // namespace

std::string with_shared_schema(const char* own_schema) {
  Json schema = Json::parse(own_schema);
  const Json shared = Json::parse(shared_schema);
  schema["properties"].update(shared.at("properties"));
  for (const Json& rule : shared.at("allOf")) schema["allOf"].push_back(rule);
  return schema.dump();
}

squarc::Description ElectrodeArray::describe(const Json& parameters) {
  const std::size_t size = parameters.at("size");
  if (parameters.contains("electrodes") && parameters.at("electrodes").size() > size) {
    throw InputError("'electrodes' lists more than the " + std::to_string(size) + " of 'size'. Change one of them.");
  }
  const bool weighted = parameters.at("input_weighting");
  if (weighted && parameters.contains("input_gain")) {
    throw InputError("'input_gain' has no effect with input weighting. Remove it, or set 'input_weighting' to false.");
  }
  squarc::Description description{.outputs = size,
                                  .most_inputs = std::min<std::size_t>(size, parameters.at("input_electrodes")),
                                  .deterministic = false,
                                  .steppable = false,
                                  .places = true};
  for (std::size_t electrode = 0; electrode < size; ++electrode) {
    description.genes.push_back({.name = role_gene(electrode),
                                 .type = "categorical",
                                 .choices = {"output", "input", "control", "ground"}});  // in the order of Role
  }
  description.genes.push_back({"leak_rate"});
  description.genes.push_back(weighted ? squarc::Gene{"input_weights", {size}} : squarc::Gene{"input_gain"});
  description.genes.push_back({"control_voltages", {size}});
  return description;
}

ElectrodeArray::ElectrodeArray(const Json& parameters, std::unique_ptr<Instrument> instrument, std::size_t samples)
    : instrument_(std::move(instrument)),
      procedure_(*instrument_, {parameters.at("input_electrodes"), parameters.at("repeats"),
                                parameters.at("calibration_steps"), parameters.at("repeat_limit")}),
      places_(housing_layout(parameters.at("size"), samples)) {}

void ElectrodeArray::configure(const squarc::Genes& genes, const squarc_context& context) {
  Genome genome{{}, genes["leak_rate"]};
  for (std::size_t index = 0; index < places_.size(); ++index) {
    genome.electrodes.push_back({static_cast<Role>(genes[role_gene(index)]),
                                 genes.has("input_gain") ? genes["input_gain"] : genes.array("input_weights")[index],
                                 genes.array("control_voltages")[index]});
  }
  procedure_.configure(std::move(genome), context);
}

void ElectrodeArray::locate(std::span<double> places) const {
  auto next = places.begin();
  for (const Place place : places_) next = std::ranges::copy(std::array{place.x, place.y, 0.0, 0.0}, next).out;
}

}  // namespace electrodes
