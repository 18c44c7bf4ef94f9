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

inline void to_json(nlohmann::json& json, const GenomeLayout& layout) { json = layout.blocks; }

inline void from_json(const nlohmann::json& json, GenomeLayout& layout) {
  for (const nlohmann::json& item : json) {
    auto block = item.get<GeneBlock>();
    for (const std::size_t length : block.shape) block.size *= length;
    layout.add(std::move(block));
  }
}

}  // namespace squarc
