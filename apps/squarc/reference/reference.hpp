// Descriptions of parameters, all made from the schemas that validation uses.
#pragma once

#include <string>
#include <vector>

#include "core/plugins/catalogue.hpp"
#include "squarc/json.hpp"

namespace squarc {

struct ParameterRow {
  std::string name;  // dotted, if it is nested
  std::string default_value;
  std::string allowed;
  std::string meaning;
};

std::vector<ParameterRow> parameter_rows(const Json& schema);

// A sentence for each rule that changes defaults or forbids a parameter.
std::vector<std::string> parameter_rules(const Json& schema);

// The standard JSON Schema of a pipeline with these components.
Json editor_schema(const Catalogue& catalogue);

}  // namespace squarc
