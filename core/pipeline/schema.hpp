// Questions about one JSON Schema.
#pragma once

#include <string>

#include "squarc/json.hpp"

namespace squarc {

bool conforms(const Json& value, const Json& schema);

// What it allows, such as "a number from 0 to 1".
std::string describe_allowed(const Json& schema);

// Whether its parameter may be a range, {"min": a, "max": b}.
bool is_searchable(const Json& schema);

// What each end of that range must be.
Json bound_schema(Json searchable);

}  // namespace squarc
