#pragma once

#include <cstdint>

#include "cart.hpp"
#include "regulator.hpp"
#include "squarc/dataset.hpp"

namespace pendulum {

// How far from balance a trial starts, at rest.
struct Offsets {
  double cart;   // m
  double angle;  // rad
};

// The regulator's trials, from which a readout learns (Vibe 7.4).
struct Teacher {
  Cart cart;
  Regulator regulator;
  Offsets widest;  // of the uniform starts
  double keep;     // the chance of keeping a row whose links lean by `widest.angle`

  // A state in each row. No trial serves two splits. Throws InputError if the regulator cannot balance.
  [[nodiscard]] squarc::Matrix demonstrate(const squarc::Splits& splits, std::uint64_t seed) const;
};

}  // namespace pendulum
