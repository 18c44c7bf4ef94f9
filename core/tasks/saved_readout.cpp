#include "core/tasks/saved_readout.hpp"

#include <nlohmann/json.hpp>

#include "core/pipeline/json_file.hpp"
#include "core/pipeline/parameters.hpp"
#include "embedded/readout_schema.hpp"

namespace squarc {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(InputColumn, name, min, max)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TaskForm, inputs, outputs, classes, levels, independent_rows, hold, columns)

Json readout_json(const std::string& task, const Json& parameters, const TaskForm& form, const LinearModel& model) {
  Json saved{{"task", task}};
  saved.update(Json(nlohmann::json(form)));
  for (const char* key : {"readout_sees_input", "encoder"}) {
    if (parameters.contains(key)) saved[key] = parameters.at(key);
  }
  saved["intercepts"] = model.intercepts;
  const MatrixView weights = model.weights;
  saved["weights"] = Json::array();
  for (std::size_t channel = 0; channel < weights.rows; ++channel) {
    saved["weights"].push_back(std::vector(weights.row(channel).begin(), weights.row(channel).end()));
  }
  return saved;
}

SavedReadout read_readout(const std::filesystem::path& path, const Catalogue& catalogue) {
  const Place place{path.string()};
  const Json saved = resolve_parameters(read_json_file(path), Json::parse(embedded::readout_schema), place);
  auto form = nlohmann::json(saved).get<TaskForm>();
  const auto require_length = [](const Json& list, std::size_t length, const Place& where) {
    if (list.size() != length) where.fail("needs " + std::to_string(length) + " entries. Run `squarc pick` again.");
  };
  if (!form.columns.empty()) require_length(saved["columns"], form.inputs, place / "columns");
  require_length(saved["intercepts"], form.outputs.size(), place / "intercepts");
  const Json& rows = saved["weights"];
  LinearModel model{Matrix(rows.size(), form.outputs.size()), saved["intercepts"]};
  for (std::size_t channel = 0; channel < rows.size(); ++channel) {
    require_length(rows[channel], form.outputs.size(), place / "weights" / channel);
    std::ranges::copy(rows[channel].get<std::vector<double>>(), model.weights.row(channel).begin());
  }
  std::optional<Component> encoder;
  if (saved.contains("encoder")) {
    encoder = resolve_component(saved["encoder"], Encoder::kind, catalogue, place / "encoder", path.parent_path());
  }
  return {Feed(std::move(form), encoder ? &*encoder : nullptr, saved["readout_sees_input"]), std::move(model)};
}

}  // namespace squarc
