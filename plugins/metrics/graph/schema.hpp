#pragma once

#include <string>

namespace graph {

inline std::string schema_with_limits(int node_limit, const std::string& properties) {
  return R"({"properties": {)" + properties + R"(
  "node_limit": {"type": "integer", "minimum": 1, "maximum": 1000000000, "unit": "states",
    "description": "A graph with more is incomplete", "default": )" +
         std::to_string(node_limit) + R"(},
  "memory_limit": {"type": "integer", "minimum": 1, "maximum": 1000000, "default": 500, "unit": "MB",
    "description": "For each thread. A graph that takes more is incomplete"}}})";
}

inline const std::string state_graph_schema = schema_with_limits(100'000, "");

inline const std::string buffer_schema = schema_with_limits(20'000, R"(
  "patterns": {"type": "array", "items": {"enum": ["bracelet", "aperiodic", "balanced"]}, "uniqueItems": true,
    "default": [],
    "description": "Any mix of: distinct under rotation and mirroring, without repetition, as many -1 as 1. None: random"},
  "shortest": {"type": "integer", "minimum": 1, "maximum": 64, "default": 1, "unit": "bits",
    "description": "The first length of the sweep"},
  "longest": {"type": "integer", "minimum": 1, "maximum": 64, "default": 16, "unit": "bits",
    "description": "The last length of the sweep"},
  "samples": {"type": "integer", "minimum": 1, "maximum": 100000, "default": 200,
    "description": "Pairs of patterns for each length"},
  "each_length": {"type": "boolean", "default": false,
    "description": "Also give buffer_cycles_L and buffer_bits_L for each length L"},
  "start": {"enum": ["auto", "component", "warm_up"], "default": "auto",
    "description": "At a random state of a component, or where random bits lead. auto is the first, unless the graph is incomplete"},
  "warm_ups": {"type": "integer", "minimum": 1, "maximum": 10000, "default": 20,
    "description": "Series of random bits from rest, whose ends are the starts"},
  "warm_up": {"type": "integer", "minimum": 0, "maximum": 1000000, "default": 500, "unit": "bits",
    "description": "The length of each of those series"},
  "cycle_limit": {"type": "integer", "minimum": 1, "maximum": 1000000000, "default": 10000,
    "description": "A pattern that takes more repeats to bring a state back fails the candidate"},)");

}  // namespace graph
