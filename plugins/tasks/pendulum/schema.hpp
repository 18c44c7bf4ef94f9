#pragma once

namespace pendulum {

// The defaults of the cart and of the starts are Vibe's tables B.1 and B.2, whose whole ranges are halved here.
inline constexpr const char* schema = R"({"properties": {
  "links": {"type": "integer", "minimum": 1, "maximum": 3, "default": 1,
    "description": "Pendulums on top of one another. The task has 2 (links + 1) inputs"},
  "length": {"type": "number", "minimum": 0.1, "maximum": 100, "default": 3, "unit": "m", "description": "Of each link"},
  "mass": {"type": "number", "minimum": 0.001, "maximum": 100, "default": 0.1, "unit": "kg",
    "description": "Of the cart, and at the top of each link"},
  "gravity": {"type": "number", "minimum": 0.1, "maximum": 100, "default": 9.81, "unit": "m/s²",
    "description": "Acceleration of free fall"},
  "period": {"type": "number", "minimum": 0.001, "maximum": 0.2, "default": 0.01, "unit": "s",
    "description": "Time for which each force is held"},
  "force_cost": {"type": "number", "minimum": 0.001, "maximum": 10000, "default": 1,
    "description": "The regulator weighs the squared force by this, and each squared variable by 1"},
  "train_angle": {"type": "number", "minimum": 1e-6, "maximum": 1.5, "default": 0.2617993877991494, "unit": "rad",
    "description": "The regulator's trials start with each link uniform between plus and minus this"},
  "train_position": {"type": "number", "minimum": 0, "maximum": 100, "default": 0.05, "unit": "m",
    "description": "The same for the cart"},
  "keep": {"type": "number", "minimum": 0.01, "maximum": 1000, "default": 0.2,
    "description": "A row of those trials is kept with this chance, times the links' mean lean over train_angle"},
  "test_angle": {"type": "number", "minimum": 0, "maximum": 1.5, "default": 0.5235987755982988, "unit": "rad",
    "description": "The closed-loop trials start with each link at plus or minus this, in every combination"},
  "test_position": {"type": "number", "minimum": 0, "maximum": 100, "default": 0.5, "unit": "m",
    "description": "The same for the cart"},
  "duration": {"type": "number", "minimum": 0.2, "maximum": 100, "default": 10, "unit": "s",
    "description": "A closed-loop trial is balanced if no link falls below the horizontal for this long"},
  "hold": {"type": "integer", "minimum": 1, "maximum": 1000, "default": 1, "unit": "steps",
    "description": "How long each row is played before the state is read"},
  "train": {"type": "integer", "minimum": 10, "maximum": 1000000, "default": 7000, "unit": "rows",
    "description": "The readout is fitted to these"},
  "validation": {"type": "integer", "minimum": 5, "maximum": 1000000, "default": 2000, "unit": "rows",
    "description": "These choose the readout's penalty, and guide a search"},
  "test": {"type": "integer", "minimum": 5, "maximum": 1000000, "default": 1000, "unit": "rows",
    "description": "Nothing is chosen by these"}
}, "allOf": [
  {"if": {"required": ["links"], "properties": {"links": {"const": 2}}}, "then": {"properties": {
    "length": {"default": 1.5}, "mass": {"default": 0.05},
    "test_angle": {"default": 0.01227184630308513}, "test_position": {"default": 0.005}, "duration": {"default": 5}}}},
  {"if": {"required": ["links"], "properties": {"links": {"const": 3}}}, "then": {"properties": {
    "length": {"default": 1}, "mass": {"default": 0.03}, "train_angle": {"default": 0.1308996938995747},
    "test_angle": {"default": 0.006135923151542565}, "test_position": {"default": 0.005}, "duration": {"default": 5}}}}
]})";

}  // namespace pendulum
