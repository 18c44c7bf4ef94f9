// An architecture's schema is `common` with the bit format's properties, patched by its own parts.
#pragma once

namespace architectures::schemas {

inline constexpr const char* common = R"({"required": ["reservoir"], "properties": {
  "reservoir": {"type": ["string", "object"], "component": "substrate",
    "description": "The substrate in every module. It is played -1 and 1"},
  "inputs": {"type": "integer", "minimum": 1, "maximum": 1000, "default": 2, "description": "Values in a step"},
  "bits": {"type": "integer", "minimum": 1, "maximum": 1000, "searchable": true, "default": 40,
    "description": "Bits of encoded input that each reservoir is played"},
  "seed": {"type": "integer", "minimum": 0, "maximum": 4294967295, "searchable": true, "default": 1,
    "description": "Fixes the shuffles"}
}})";

inline constexpr const char* modules = R"({"properties": {
  "modules": {"type": "integer", "minimum": 1, "maximum": 1000, "default": 8,
    "description": "Reservoirs that the readout sees"}
}})";

inline constexpr const char* pooled = R"({"properties": {
  "merge": {"enum": ["concatenation", "and"], "default": "concatenation",
    "description": "How pooled bits join a reservoir's input bits"},
  "pool_bits": {"type": "integer", "minimum": 1, "maximum": 1000, "default": 30,
    "description": "Cells that a state is pooled into, for concatenation. An AND takes one for each input bit"},
  "threshold": {"type": "number", "searchable": true, "default": 0, "unit": "the reservoir's",
    "description": "A cell whose mean is above this gives a one"}
}})";

inline constexpr const char* pool = R"({"allOf": [
  {"if": {"required": ["merge"], "properties": {"merge": {"const": "and"}}}, "then": {"properties": {"pool_bits": false}}}
]})";

inline constexpr const char* feedback = R"({"properties": {"bits": {"default": 10}}, "allOf": [
  {"if": {"required": ["merge"], "properties": {"merge": {"const": "and"}}},
   "then": {"properties": {"pool_bits": false, "bits": {"default": 40}}}}
]})";

}  // namespace architectures::schemas
