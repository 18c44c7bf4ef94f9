#pragma once

namespace esn {

inline constexpr const char* schema = R"json({
"properties": {
  "nodes": {"type": "integer", "minimum": 1, "maximum": 10000, "default": 100, "description": "Number of nodes"},
  "inputs": {"type": "integer", "minimum": 1, "maximum": 1000, "default": 1,
    "description": "Inputs whose weights are genes. Weights of further inputs are drawn from the seed"},
  "weight_scale": {"type": "number", "minimum": -1e6, "maximum": 1e6, "searchable": true,
    "default": {"min": 0, "max": 2}, "description": "Multiplies the weights"},
  "spectral_radius": {"type": "number", "minimum": 0, "maximum": 1e6, "searchable": true,
    "description": "In place of weight_scale: scales the weights to this radius, unless their own is 0"},
  "input_scale": {"type": "number", "minimum": -1e6, "maximum": 1e6, "searchable": true,
    "default": {"min": -1, "max": 1}, "description": "Multiplies the input weights and the bias"},
  "bias_scale": {"type": "number", "minimum": -1e6, "maximum": 1e6, "searchable": true,
    "description": "Multiplies the bias in place of input_scale"},
  "leak_rate": {"type": "number", "minimum": 0, "maximum": 1, "searchable": true,
    "default": {"min": 0, "max": 1}, "description": "Share of the state that each step replaces"},
  "density": {"type": "number", "minimum": 0, "maximum": 1, "searchable": true,
    "default": {"min": 0, "max": 1}, "description": "Share of the weights that are switched on"},
  "input_density": {"type": "number", "minimum": 0, "maximum": 1, "searchable": true,
    "default": {"min": 0, "max": 1}, "description": "Share of the input weights that are switched on"},
  "weights": {"type": ["number", "array"], "minimum": -1e6, "maximum": 1e6, "searchable": true,
    "default": {"min": -0.5, "max": 0.5}, "description": "Nodes by nodes; weights[i][j] is from node j to node i"},
  "input_weights": {"type": ["number", "array"], "minimum": -1e6, "maximum": 1e6, "searchable": true,
    "default": {"min": -1, "max": 1}, "description": "Nodes by inputs"},
  "bias": {"type": ["number", "array"], "minimum": -1e6, "maximum": 1e6, "searchable": true,
    "default": {"min": -1, "max": 1}, "description": "One for each node"},
  "activation": {"enum": ["tanh", "sigmoid", "relu", "identity"], "default": "tanh",
    "description": "Each node's function"},
  "state_noise": {"type": "number", "minimum": 0, "maximum": 1e6, "searchable": true, "default": 0,
    "description": "Standard deviation of Gaussian noise added to each node after each step"},
  "measurement_noise": {"type": "number", "minimum": 0, "maximum": 1e6, "searchable": true, "default": 0,
    "description": "Standard deviation of Gaussian noise added to each output"},
  "observed": {"type": "integer", "minimum": 1, "maximum": 10000,
    "description": "Only this many nodes, the first ones, are outputs"},
  "seed": {"type": "integer", "minimum": 0, "default": 1,
    "description": "Fixes the order in which the densities switch weights on"}
},
"allOf": [
  {"if": {"required": ["weights"], "properties": {"weights": {"type": "array"}}},
   "then": {"properties": {"weight_scale": {"default": 1}, "density": {"default": 1}}}},
  {"if": {"required": ["input_weights"], "properties": {"input_weights": {"type": "array"}}},
   "then": {"properties": {"input_scale": {"default": 1}, "input_density": {"default": 1}}}},
  {"if": {"required": ["bias"], "properties": {"bias": {"type": "array"}}},
   "then": {"properties": {"input_scale": {"default": 1}}}},
  {"if": {"required": ["spectral_radius"]}, "then": {"properties": {"weight_scale": false}}}
]})json";

}  // namespace esn
