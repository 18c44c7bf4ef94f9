#include "core/substrate/substrate.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/pipeline/json_file.hpp"
#include "core/pipeline/parameters.hpp"
#include "core/substrate/call.hpp"
#include "embedded/description_schema.hpp"

namespace squarc {
namespace {

int read_number(const char* json, const char* pointer, double* value) {
  try {
    *value = Json::parse(json).at(Json::json_pointer(pointer));
    return SQUARC_OK;
  } catch (const std::exception&) {
    return SQUARC_BAD_INPUT;
  }
}

}  // namespace

const squarc_host Substrate::host{sizeof(squarc_host), read_number};

Substrate::Substrate(Component component)
    : component_(std::move(component)),
      table_(static_cast<const squarc_substrate*>(component_.entry->implementation)),
      parameters_(component_.parameters->dump()) {
  static const Json schema = Json::parse(embedded::description_schema);
  const Place source{component_.entry->file.string() + ": the description from '" + component_.entry->name + "'"};
  const Json description = resolve_parameters(
      parse_json(call(component_, table_->describe, &host, parameters_.c_str()), source.file), schema, source);
  device_ = {description["outputs"], description["levels"], description["deterministic"]};
  std::ranges::sort(device_.levels);
  genes_ = GeneBinding(description["genes"], *component_.parameters, component_.place);
  inputs_ = description["inputs"];
  most_inputs_ = std::max(inputs_, description["most_inputs"].get<std::size_t>());
  steppable_ = description["steppable"];
  exclusive_resource_ = description["exclusive_resource"];
}

}  // namespace squarc
