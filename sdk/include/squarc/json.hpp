#pragma once

#include <nlohmann/json_fwd.hpp>

namespace squarc {

// Keeps keys in the user's order. Include <nlohmann/json.hpp> where its members are used.
using Json = nlohmann::ordered_json;

}  // namespace squarc
