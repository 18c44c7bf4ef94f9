// A simulated electrode array as a substrate.
#include "array.hpp"
#include "housing.hpp"
#include "model_instrument.hpp"
#include "model_schema.hpp"
#include "squarc/substrate.hpp"

namespace electrodes {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ModelSettings, sample_rate, drive_bits, reading_bits, noise, drift, gain_drift,
                                   ghosting, tolerance, seed)

namespace {

using squarc::Json;

class ElectrodeModel : public ElectrodeArray {
 public:
  static squarc::Description describe(const Json& parameters) {
    housing_circuit(parameters);  // refuses a sample that cannot be built
    return ElectrodeArray::describe(parameters);
  }

  ElectrodeModel(const Json& parameters, std::size_t /*inputs*/)
      : ElectrodeArray(parameters,
                       std::make_unique<ModelInstrument>(housing_circuit(parameters),
                                                         nlohmann::json(parameters).get<ModelSettings>()),
                       sample_count(parameters)) {}
};

const char* complete_schema() {
  static const std::string text = [] {
    Json schema = Json::parse(model_schema);
    for (const char* name : {"material", "concentration", "seed"}) {
      Json property = schema["properties"][name];
      property.erase("default");
      schema["properties"]["samples"]["items"]["properties"][name] = std::move(property);
    }
    return with_shared_schema(schema.dump().c_str());
  }();
  return text.c_str();
}

}  // namespace
}  // namespace electrodes

SQUARC_PLUGIN(squarc::substrate<electrodes::ElectrodeModel>(
    {"electrode_model", "1", "A simulated electrode array: nanotubes, LEDs or a control, and the instrument's flaws",
     electrodes::complete_schema()}))
