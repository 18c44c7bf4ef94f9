// Four AD75019 crosspoints, and the eight 74HC595 that take electrodes off ground.
#pragma once

#include "squarc/board/protocol.hpp"

namespace switches {

// For each electrode, a bit for the converter output of its half that drives it, or 0.
using Crosspoints = board::Array<uint16_t, board::electrode_count>;
using Roles = board::Array<board::Role, board::electrode_count>;

// Takes effect on the electrodes when `pins::switch_disable` goes low.
void route(const Roles& roles, const Crosspoints& crosspoints);

}  // namespace switches
