#include "core/pipeline/parameters.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/pipeline/json_file.hpp"
#include "core/pipeline/schema.hpp"
#include "squarc/suggest.hpp"

namespace squarc {
namespace {

[[noreturn]] void reject(const Json& value, const Json& schema, const Place& place) {
  std::vector<std::string> choices;
  for (const Json& choice : schema.value("enum", Json::array())) {
    if (choice.is_string()) choices.push_back(choice);
  }
  place.fail(fmt::format("found {}; allowed: {}.{}", quote(value), describe_allowed(schema),
                         value.is_string() ? did_you_mean(value.get<std::string>(), choices) : ""));
}

// JSON Schema counts 1e3 and 25.0 as integers; valijson does not.
Json checked(Json value, const Json& schema, const Place& place) {
  const Json types = schema.value("type", Json());  // one type iterates as itself
  if (value.is_number_float() && std::ranges::any_of(types, [](const Json& type) { return type == "integer"; })) {
    const double number = value;
    if (number == std::floor(number) && std::abs(number) <= 0x1p53) value = static_cast<std::int64_t>(number);
  }
  if (!conforms(value, schema)) reject(value, schema, place);
  return value;
}

// An array of genes may hold millions of numbers, so only the extremes of each row go through the validator.
void check_gene_array(const Json& array, const Json& schema, const Place& place) {
  if (array.empty()) return;
  const auto& items = array.get_ref<const Json::array_t&>();
  if (std::ranges::all_of(array, [](const Json& item) { return item.is_number(); })) {
    const auto [lowest, highest] = std::ranges::minmax_element(items);
    for (const auto& extreme : {lowest, highest}) {
      checked(*extreme, schema, place / static_cast<std::size_t>(extreme - items.begin()));
    }
    return;
  }
  for (std::size_t index = 0; index < array.size(); ++index) {
    const Json& item = array[index];
    if (!item.is_number() && !item.is_array()) (place / index).fail("found " + quote(item) + "; allowed: a number.");
    if (item.is_array()) check_gene_array(item, schema, place / index);
  }
}

Json resolve_range(const Json& range, const Json& schema, const Place& place) {
  const Json bound = bound_schema(schema);
  Json resolved = resolve_parameters(
      range, {{"properties", {{"min", bound}, {"max", bound}}}, {"required", {"min", "max"}}}, place);
  if (resolved["max"] < resolved["min"]) {
    place.fail("found " + quote(range) + ", whose max is below its min. Swap them.");
  }
  return resolved["min"] == resolved["max"] ? resolved["min"] : resolved;
}

// The properties after the rules that apply to this object.
Json properties_for(const Json& object, const Json& schema, const Place& place) {
  Json properties = schema.at("properties");
  for (const Json& rule : schema.value("allOf", Json::array())) {
    if (!conforms(object, rule.at("if"))) continue;
    for (const auto& [name, change] : rule.at("then").at("properties").items()) {
      if (change != false) {
        properties[name].update(change);
      } else if (object.contains(name)) {
        (place / name).fail("cannot be given with " + quote(rule.at("if").at("required")) + ". Remove one.");
      } else {
        properties.erase(name);
      }
    }
  }
  return properties;
}

Json resolve_object(const Json& object, const Json& schema, const Place& place) {
  if (!object.is_object()) reject(object, {{"type", "object"}}, place);
  const std::vector<std::string> known = keys_of(schema.at("properties"));
  for (const std::string& key : keys_of(object)) require_known(key, known, "key", place / key);
  const Json properties = properties_for(object, schema, place);
  for (const std::string key : schema.value("required", Json::array())) {
    if (!object.contains(key)) {
      place.fail(fmt::format("'{}' is missing. Add it: {}.", key, describe_allowed(properties.at(key))));
    }
  }
  Json resolved = Json::object();
  for (const auto& [key, property] : properties.items()) {
    if (object.contains(key) || property.contains("default")) {
      resolved[key] =
          resolve_parameters(object.contains(key) ? object.at(key) : property.at("default"), property, place / key);
    }
  }
  return resolved;
}

}  // namespace

Json resolve_parameters(const Json& value, const Json& schema, const Place& place) {
  if (schema.contains("properties")) return resolve_object(value, schema, place);
  if (is_searchable(schema) && value.is_object()) return resolve_range(value, schema, place);
  if (is_searchable(schema) && value.is_array() && conforms(Json::array(), schema)) {
    check_gene_array(value, schema, place);
    return value;
  }
  if (!value.is_array() || !schema.contains("items")) return checked(value, schema, place);
  Json resolved = Json::array();
  for (std::size_t index = 0; index < value.size(); ++index) {
    resolved.push_back(resolve_parameters(value[index], schema.at("items"), place / index));
  }
  Json list_schema = schema;
  list_schema.erase("items");  // they are checked, and the validator would not know their ranges
  return checked(std::move(resolved), list_schema, place);
}

std::vector<std::string> keys_of(const Json& object) {
  std::vector<std::string> keys;
  for (const auto& item : object.items()) keys.push_back(item.key());
  return keys;
}

std::size_t require_known(const std::string& name, const std::vector<std::string>& known, const std::string& what,
                          const Place& place) {
  if (const auto found = std::ranges::find(known, name); found != known.end()) return found - known.begin();
  place.fail(fmt::format("unknown {} '{}'.{} Allowed: {}.", what, name, did_you_mean(name, known),
                         known.empty() ? "none" : fmt::to_string(fmt::join(known, ", "))));
}

}  // namespace squarc
