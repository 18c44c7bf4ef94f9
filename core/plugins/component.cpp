#include "core/plugins/component.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "core/pipeline/json_file.hpp"
#include "core/pipeline/parameters.hpp"

namespace squarc {
namespace {

Component resolve_inline(const Json& value, const std::string& kind, const Catalogue& catalogue, const Place& place) {
  const Json type = value.is_object() ? value.value("type", Json()) : value;
  if (!type.is_string()) {
    place.fail(fmt::format(R"(found {}; allowed: a {}'s name, or an object with that name as its "type". )"
                           "`squarc plugins` lists the names.",
                           quote(value), kind));
  }
  std::vector<std::string> known;
  for (const auto& [name, entry] : catalogue.entries()) {
    if (entry.kind == kind) known.push_back(name);
  }
  require_known(type, known, kind, value.is_object() ? place / "type" : place);
  const CatalogueEntry& entry = catalogue.entries().at(type);
  Json parameters = value.is_object() ? value : Json::object();
  parameters.erase("type");
  return {&entry, std::make_shared<const Json>(resolve_parameters(parameters, *entry.schema, place)), place};
}

}  // namespace

Json Component::written_out() const {
  Json component{{"type", entry->name}};
  component.update(*parameters);
  return component;
}

Component resolve_component(const Json& value, const std::string& kind, const Catalogue& catalogue, const Place& place,
                            const std::filesystem::path& folder) {
  if (!value.contains("file") || value.contains("type")) return resolve_inline(value, kind, catalogue, place);
  resolve_parameters(value, {{"properties", {{"file", {{"type", "string"}}}}}}, place);
  const std::filesystem::path path = folder / value.at("file").get<std::string>();
  return resolve_inline((place / "file").blame([&] { return read_json_file(path); }), kind, catalogue, {path.string()});
}

}  // namespace squarc
