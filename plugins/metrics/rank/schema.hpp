#pragma once

#include <string>

namespace rank {

inline std::string schema(const std::string& further_properties = "") {
  return R"({"properties": {
  "method": {"enum": ["one_stream", "streams"], "default": "one_stream",
    "description": "Rank the states along one input series, or the final states of separate ones"},
  "count": {"enum": ["share_of_sum", "share_of_largest"], "default": "share_of_sum",
    "description": "Count the fewest singular values that hold a share of their sum, or all above a share of the largest"},
  "share": {"type": "number", "exclusiveMinimum": 0, "exclusiveMaximum": 1, "default": 0.99,
    "description": "That share"},
  "noise_margin": {"type": "number", "minimum": 0, "default": 1.5,
    "description": "On a noisy substrate, singular values below this times the largest of the noise are ignored"},
  "washout": {"type": "integer", "minimum": 0, "maximum": 100000, "default": 100, "unit": "steps",
    "description": "Dropped from the start of one stream or of a recording"},
  "min_rows": {"type": "integer", "minimum": 1, "maximum": 100000, "default": 100,
    "description": "The fewest states to rank"},
  "rows_per_channel": {"type": "integer", "minimum": 0, "maximum": 100, "default": 2,
    "description": "States to rank for each channel, if that is more"},
  "stream_steps": {"type": "integer", "minimum": 1, "maximum": 100000, "default": 100, "unit": "steps",
    "description": "The length of each of the separate streams"})" +
         further_properties + R"(},
"allOf": [
  {"if": {"required": ["method"], "properties": {"method": {"const": "streams"}}},
   "then": {"properties": {"rows_per_channel": {"default": 1}}}},
  {"if": {"required": ["count"], "properties": {"count": {"const": "share_of_largest"}}},
   "then": {"properties": {"share": {"default": 1e-6}}}}
]})";
}

inline constexpr const char* generalisation_properties = R"(,
  "low": {"type": "number", "minimum": -1, "maximum": 1, "default": 0.45, "description": "The lowest input"},
  "high": {"type": "number", "minimum": -1, "maximum": 1, "default": 0.55,
    "description": "The highest input. Separate streams differ by noise as wide as this band"},
  "redraw": {"type": "number", "minimum": 0, "maximum": 1, "default": 0.05,
    "description": "With input levels: the chance that a step is drawn afresh in place of the top level"},
  "shared_steps": {"type": "integer", "minimum": 0, "maximum": 100000, "default": 60, "unit": "steps",
    "description": "With input levels: the length of the ending that separate streams share"})";

}  // namespace rank
