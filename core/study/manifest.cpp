#include "core/study/manifest.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/pipeline/json_file.hpp"
#include "core/pipeline/place.hpp"
#include "core/substrate/gene_json.hpp"

namespace squarc {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ComponentBuild, version, platform)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CurveInfo, value, x, y)

void to_json(nlohmann::json& json, const GenomeLayout& layout) { json = layout.blocks; }

void from_json(const nlohmann::json& json, GenomeLayout& layout) {
  for (GeneBlock block : json) {
    for (const std::size_t length : block.shape) block.size *= length;
    layout.add(std::move(block));
  }
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SubstratePlan, name, channels, layout, runs, evaluations)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Manifest, components, substrates, values, curves, search_axes, coverage_axes,
                                   voxel_sizes)

namespace {

std::string describe_difference(const std::string& pointer, const Json& stored, const Json& wanted) {
  const auto show = [](const Json& value) { return value.is_null() ? "absent" : quote(value); };
  return fmt::format("{} is {} in the study, but {} in the pipeline", pointer, show(stored), show(wanted));
}

std::string first_difference(const Json& stored, const Json& wanted, const Place& place) {
  if (stored == wanted) return "";
  std::string found;
  if (stored.is_object() && wanted.is_object()) {
    for (const Json* side : {&stored, &wanted}) {
      for (auto item = side->begin(); item != side->end() && found.empty(); ++item) {
        const std::string& key = item.key();
        found = first_difference(stored.value(key, Json()), wanted.value(key, Json()), place / key);
      }
    }
  } else if (stored.is_array() && wanted.is_array() && stored.size() == wanted.size()) {
    for (std::size_t index = 0; index < stored.size() && found.empty(); ++index) {
      found = first_difference(stored[index], wanted[index], place / index);
    }
  } else {
    found = describe_difference(place.pointer, stored, wanted);
  }
  return found;
}

std::string changed_plugin(const Manifest& stored, const Manifest& wanted, const std::set<std::string>& measured) {
  for (const auto& [name, build] : stored.components) {
    const auto now = wanted.components.find(name);
    if (now != wanted.components.end() && now->second.version != build.version) {
      return fmt::format("the study used version {} of '{}', but version {} is installed", build.version, name,
                         now->second.version);
    }
  }
  for (const SubstratePlan& plan : stored.substrates) {
    if (!measured.contains(plan.name)) continue;
    const SubstratePlan& now = *std::ranges::find(wanted.substrates, plan.name, &SubstratePlan::name);
    if (now.channels != plan.channels || nlohmann::json(now.layout) != nlohmann::json(plan.layout)) {
      return fmt::format("the plugin of '{}' now describes other outputs or genes than the study has", plan.name);
    }
  }
  return stored.values == wanted.values ? "" : "the metrics now give other values than the study has";
}

}  // namespace

std::vector<std::size_t> Manifest::positions_of(const std::vector<std::string>& names) const {
  std::vector<std::size_t> positions;
  positions.reserve(names.size());
  for (const std::string& name : names) positions.push_back(std::ranges::find(values, name) - values.begin());
  return positions;
}

std::string Manifest::to_text() const {
  Json json = nlohmann::json(*this);
  json["squarc"] = SQUARC_VERSION;
  json["pipeline"] = *pipeline;
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Manifest Manifest::from_text(const std::string& text) {
  Json json = Json::parse(text);
  auto pipeline = std::make_shared<const Json>(std::move(json.at("pipeline")));
  auto manifest = nlohmann::json(json).get<Manifest>();
  manifest.pipeline = std::move(pipeline);
  return manifest;
}

std::string find_contradiction(const Manifest& stored, const Manifest& wanted, const std::set<std::string>& measured) {
  if (measured.empty()) return "";
  const Json& before = *stored.pipeline;
  const Json& now = *wanted.pipeline;
  std::vector<std::string> binding{"/seed", "/definition", "/exploration/search"};
  for (const std::string& name : measured) binding.push_back((Place{} / "substrates" / name).pointer);
  for (const std::string& text : binding) {
    const Json::json_pointer pointer(text);
    std::string found =
        first_difference(before.at(pointer), now.contains(pointer) ? now.at(pointer) : Json(), {"", text});
    if (!found.empty()) return found;
  }
  for (const char* budget : {"/exploration/evaluations", "/exploration/runs"}) {
    const Json::json_pointer pointer(budget);
    if (now.at(pointer) < before.at(pointer)) return describe_difference(budget, before.at(pointer), now.at(pointer));
  }
  return changed_plugin(stored, wanted, measured);
}

}  // namespace squarc
