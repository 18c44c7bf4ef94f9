#pragma once

namespace electrodes {

// The parameters of the genome and of the procedure.
inline constexpr const char* shared_schema = R"json({
"properties": {
  "size": {"enum": [12, 16, 64], "default": 64, "description": "Number of electrodes"},
  "electrodes": {"type": "array", "maxItems": 64,
    "items": {"properties": {"role": {"enum": ["output", "input", "control", "ground"],
      "description": "Searched if left out"}}},
    "description": "An object for each electrode, in order, which may fix its role"},
  "input_weights": {"type": ["number", "array"], "minimum": -5, "maximum": 5, "searchable": true, "unit": "V",
    "default": {"min": -5, "max": 5}, "description": "For each electrode: its voltage for an input of 1, if an input"},
  "control_voltages": {"type": ["number", "array"], "minimum": -5, "maximum": 5, "searchable": true, "unit": "V",
    "default": {"min": -5, "max": 5}, "description": "For each electrode: its static voltage, if a control"},
  "leak_rate": {"type": "number", "minimum": 0, "maximum": 1, "searchable": true, "default": {"min": 0, "max": 1},
    "description": "Share of each state that a reading replaces. 1 turns the leak filter off"},
  "input_weighting": {"type": "boolean", "default": true,
    "description": "If false, input_gain replaces input_weights, and input_electrodes defaults to 1"},
  "input_gain": {"type": "number", "minimum": -5, "maximum": 5, "searchable": true, "unit": "V",
    "description": "Without input weighting: the voltage of every input electrode for an input of 1"},
  "input_electrodes": {"type": "integer", "minimum": 1, "maximum": 32, "default": 32,
    "description": "The most electrodes that are inputs, and so the most inputs of a task. Further ones are controls"},
  "repeats": {"type": "integer", "minimum": 1, "maximum": 25, "default": 3,
    "description": "Times that each input is played. The median counts"},
  "calibration_steps": {"type": "integer", "minimum": 0, "maximum": 10000, "default": 32, "unit": "steps",
    "description": "Length of the signal that finds each candidate's unstable outputs; 0 keeps them all"},
  "repeat_limit": {"type": "number", "minimum": 0, "maximum": 100, "default": 0.05, "unit": "V",
    "description": "An output whose repeats of that signal differ by more than this (RMS) reads 0"}
},
"allOf": [
  {"if": {"required": ["input_weighting"], "properties": {"input_weighting": {"const": false}}},
   "then": {"properties": {"input_weights": false, "input_gain": {"default": {"min": 0, "max": 5}},
                           "input_electrodes": {"default": 1}}}}
]})json";

}  // namespace electrodes
