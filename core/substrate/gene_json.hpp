#pragma once

#include <nlohmann/json.hpp>

#include "squarc/genome.hpp"

namespace squarc {

NLOHMANN_JSON_SERIALIZE_ENUM(GeneType, {{GeneType::real, "real"},
                                        {GeneType::log, "log"},
                                        {GeneType::integer, "integer"},
                                        {GeneType::categorical, "categorical"},
                                        {GeneType::seed, "seed"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(GeneBlock, name, type, min, max, shape, choices)

}  // namespace squarc
