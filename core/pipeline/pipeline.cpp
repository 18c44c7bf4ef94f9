#include "core/pipeline/pipeline.hpp"

#include <algorithm>
#include <cctype>
#include <nlohmann/json.hpp>

#include "core/pipeline/json_file.hpp"
#include "core/pipeline/parameters.hpp"
#include "embedded/pipeline_schema.hpp"
#include "squarc/search.hpp"

namespace squarc {
namespace {

// Fills a Pipeline section by section, and writes what it resolves back into the document.
class PipelineReader {
 public:
  PipelineReader(const Json& document, const std::filesystem::path& path, Catalogue& catalogue)
      : place_{path.string()},
        folder_(path.parent_path()),
        catalogue_(catalogue),
        document_(resolve_parameters(document, pipeline_schema(), place_)) {}

  Pipeline read() && {
    document_.erase("$schema");
    pipeline_.seed = document_["seed"];
    load_plugins(document_["plugins"], place_ / "plugins");
    read_substrates(document_["substrates"], place_ / "substrates");
    read_definition(document_["definition"], place_ / "definition");
    read_search(document_["exploration"]["search"], place_ / "exploration" / "search");
    read_evaluation(document_["evaluation"], place_ / "evaluation");
    pipeline_.manifest.pipeline = std::make_shared<const Json>(std::move(document_));
    return std::move(pipeline_);
  }

 private:
  Component resolve(Json& value, const std::string& kind, const Place& place) {
    Component component = resolve_component(value, kind, catalogue_, place, folder_);
    value = component.written_out();
    pipeline_.manifest.components[component.entry->name] = {component.entry->version, component.entry->platform};
    return component;
  }

  void load_plugins(const Json& paths, const Place& place) {
    for (std::size_t index = 0; index < paths.size(); ++index) {
      (place / index).blame([&] { catalogue_.load(folder_ / paths[index].get<std::string>()); });
    }
  }

  void read_substrates(Json& substrates, const Place& place) {
    const Json& exploration = document_["exploration"];
    for (const auto& [name, value] : substrates.items()) {
      if (name.empty() || std::ranges::any_of(name, [](unsigned char letter) { return std::iscntrl(letter); })) {
        place.fail("the name " + quote(Json(name)) + " is empty or holds a control character. Choose another.");
      }
      const Substrate& substrate = pipeline_.substrates.emplace_back(resolve(value, "substrate", place / name));
      const bool once = substrate.device().deterministic && substrate.layout().blocks.empty();
      pipeline_.manifest.substrates.push_back({name, substrate.device().channels, substrate.layout(),
                                               once ? 1 : exploration["runs"].get<std::size_t>(),
                                               once ? 1 : exploration["evaluations"].get<std::size_t>()});
    }
  }

  void check_axes(const Json& axes, const Place& place) const {
    for (std::size_t index = 0; index < axes.size(); ++index) {
      require_known(axes[index], pipeline_.manifest.values, "value", place / index);
    }
  }

  void read_definition(Json& definition, const Place& place) {
    std::vector<Component> metrics;
    for (Json& metric : definition["metrics"]) {
      metrics.push_back(resolve(metric, Metric::kind, place / "metrics" / metrics.size()));
    }
    auto space = std::make_unique<MetricDefinition>(metrics, pipeline_.seed);
    Manifest& manifest = pipeline_.manifest;
    manifest.values = space->value_names();
    manifest.curves = space->curves();
    pipeline_.definition = std::move(space);
    if (!definition.contains("axes")) definition["axes"] = manifest.values;
    check_axes(definition["axes"], place / "axes");
    manifest.search_axes = definition["axes"];
  }

  void read_search(Json& search, const Place& place) {
    // So that --set can reach the parameters of the default search.
    if (search.is_object() && !search.contains("type") && !search.contains("file")) {
      search["type"] = pipeline_schema().at("/properties/exploration/properties/search/default"_json_pointer);
    }
    pipeline_.search = resolve(search, Search::kind, place);
    for (const Substrate& substrate : pipeline_.substrates) {
      const auto trial = pipeline_.search.make<Search>();
      place.blame([&] { trial->start({substrate.layout(), pipeline_.manifest.search_axes.size(), 0}); });
    }
  }

  void read_evaluation(Json& evaluation, const Place& place) {
    Manifest& manifest = pipeline_.manifest;
    if (!evaluation.contains("axes")) evaluation["axes"] = manifest.search_axes;
    check_axes(evaluation["axes"], place / "axes");
    manifest.coverage_axes = evaluation["axes"];

    const Json& sizes = evaluation["voxel_size"];
    if (sizes.is_object()) {
      Json schema{{"required", manifest.coverage_axes}};
      for (const std::string& axis : manifest.coverage_axes) {
        schema["properties"][axis] = {{"type", "number"}, {"exclusiveMinimum", 0}};
      }
      resolve_parameters(sizes, schema, place / "voxel_size");
    }
    for (const std::string& axis : manifest.coverage_axes) {
      manifest.voxel_sizes.push_back(sizes.is_object() ? sizes.at(axis) : sizes);
    }
  }

  Place place_;
  std::filesystem::path folder_;
  Catalogue& catalogue_;
  Json document_;
  Pipeline pipeline_;
};

}  // namespace

Pipeline read_pipeline(const std::filesystem::path& path, const std::vector<std::string>& overrides,
                       Catalogue& catalogue) {
  Json document = read_json_file(path);
  for (const std::string& assignment : overrides) apply_override(document, assignment);
  return PipelineReader(document, path, catalogue).read();
}

const Json& pipeline_schema() {
  static const Json schema = Json::parse(embedded::pipeline_schema);
  return schema;
}

}  // namespace squarc
