// What each electrode does, and with which voltage (Dale 3.3.1, 6.4).
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace electrodes {

enum class Role : std::uint8_t { output, input, control, ground };

struct Electrode {
  Role role = Role::output;
  double weight = 0;   // volts for an input of 1
  double control = 0;  // volts
};

struct Genome {
  std::vector<Electrode> electrodes;
  double leak_rate = 1;
};

// Makes the roles playable, and leaves alone those that are. In this order:
// 1. In each half, driven electrodes after the first `most_driven_in_half` become outputs.
// 2. Inputs after the first `most_inputs` become controls.
// 3. If there is no input, the first control becomes one; failing that, the first output; failing that, electrode 0.
void repair(std::vector<Electrode>& electrodes, std::size_t most_inputs);

}  // namespace electrodes
