// The user's own inputs and targets.
#include <nlohmann/json.hpp>

#include "squarc/numerics/blas.hpp"
#include "squarc/plugin.hpp"
#include "table_dataset.hpp"

namespace table {
namespace {

constexpr const char* schema = R"({
"properties": {
  "file": {"type": "string", "format": "path", "description": "A table with a header, such as a CSV file"},
  "inputs": {"type": ["string", "array"], "items": {"type": "string"}, "minItems": 1,
    "description": "Names of the columns to play; * matches anything. Without a horizon, targets are left out"},
  "targets": {"type": ["string", "array"], "items": {"type": "string"}, "minItems": 1,
    "description": "Names of the columns to learn; * matches anything"},
  "classes": {"type": "boolean", "default": false,
    "description": "The one target column holds classes, as words or numbers"},
  "independent_rows": {"type": "boolean", "default": false,
    "description": "The rows are separate cases, each played from rest, and not a series in time"},
  "shuffle": {"type": "boolean", "default": true,
    "description": "Deals independent rows to the splits at random, keeping the classes in proportion"},
  "hold": {"type": "integer", "minimum": 1, "maximum": 1000, "default": 1, "unit": "steps",
    "description": "How long each row is played before the state is read"},
  "horizon": {"type": "integer", "minimum": 0, "maximum": 1000000, "default": 0, "unit": "rows",
    "description": "The target is taken this far below the input. For a series only"},
  "washout": {"type": "integer", "minimum": 0, "maximum": 1000000, "default": 100, "unit": "rows",
    "description": "Played first, and not used. For a series only"},
  "train": {"type": "number", "exclusiveMinimum": 0, "maximum": 1e9, "default": 0.6,
    "description": "The readout is fitted to these: a count of rows or, below 1, a share"},
  "validation": {"type": "number", "exclusiveMinimum": 0, "maximum": 1e9, "default": 0.2,
    "description": "These choose the readout's penalty, and guide a search: a count or a share"},
  "test": {"type": "number", "exclusiveMinimum": 0, "maximum": 1e9, "default": 0.2,
    "description": "Nothing is chosen by these: a count or a share"}
},
"required": ["file", "inputs", "targets"],
"allOf": [
  {"if": {"required": ["independent_rows"], "properties": {"independent_rows": {"const": true}}},
   "then": {"properties": {"horizon": false, "washout": false}}}
]})";

// One string iterates as itself.
std::vector<std::string> patterns(const squarc::Json& value) { return {value.begin(), value.end()}; }

class TableTask : public squarc::DatasetTask {
 public:
  explicit TableTask(const squarc::Json& parameters)
      : file_(parameters.at("file")),
        layout_{.horizon = parameters.value("horizon", 0U),
                .washout = parameters.value("washout", 0U),
                .train = parameters.at("train"),
                .validation = parameters.at("validation"),
                .test = parameters.at("test"),
                .independent_rows = parameters.at("independent_rows"),
                .shuffle = parameters.at("independent_rows").get<bool>() && parameters.at("shuffle").get<bool>(),
                .hold = parameters.at("hold")},
        selection_{patterns(parameters.at("inputs")), patterns(parameters.at("targets")), parameters.at("classes"),
                   layout_.horizon > 0} {}

 private:
  [[nodiscard]] squarc::Dataset make(std::uint64_t seed) const override {
    return make_dataset(squarc::read_samples(file_, selection_), layout_, seed);
  }

  std::string file_;
  Layout layout_;
  squarc::SampleSelection selection_;
};

}  // namespace
}  // namespace table

SQUARC_PLUGIN(squarc::component<squarc::Task, table::TableTask>(
    {"table", "1", "Learn quantities or classes from the columns of your own table", table::schema,
     squarc::blas_platform()}))
