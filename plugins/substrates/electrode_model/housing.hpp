// The circuit that the parameters describe: the electrodes, and the samples on them (Dale 6.6).
#pragma once

#include "circuit.hpp"
#include "squarc/json.hpp"

namespace electrodes {

std::size_t sample_count(const squarc::Json& parameters);

Circuit housing_circuit(const squarc::Json& parameters);

}  // namespace electrodes
