#pragma once

#include <string>
#include <vector>

#include "core/pipeline/place.hpp"
#include "squarc/json.hpp"

namespace squarc {

// Checks a value against its schema and fills in the defaults. In an object, a key that the schema does not list is an
// error, and a rule {"if": ..., "then": {"properties": ...}} under "allOf" changes defaults or forbids keys.
Json resolve_parameters(const Json& value, const Json& schema, const Place& place);

std::vector<std::string> keys_of(const Json& object);

// Its place among the known. Otherwise fails with what was found, what is known, and the nearest known name.
std::size_t require_known(const std::string& name, const std::vector<std::string>& known, const std::string& what,
                          const Place& place);

}  // namespace squarc
