// The dipolar sums, and a cheap upper bound of every magnet's switching energy, in vector code chosen at run time.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "couplings.hpp"

namespace spin_ice {

// The bits of a float that is at least a magnet's switching energy. Positive floats order as these integers do.
using Bound = std::int32_t;

inline constexpr Bound cannot_flip = -1;

// The entries that play for one place in the next level of the tournament.
inline constexpr std::uint32_t group_size = 256;

// The least that the bound of a magnet with this energy, which is not negative, can be.
inline Bound least_bound(double energy) { return std::bit_cast<Bound>(static_cast<float>(energy)); }

// E = |h_along / (b h_k)|^(2 / gamma) + |h_across / (c h_k)|^(2 / beta) - 1
struct Astroid {
  double b;
  double c;
  double beta;
  double gamma;
};

struct Tile {
  Patch sums;                 // over neighbours, of spin times coupling
  TileField<float> external;  // tesla
  Lanes<float> weight;        // -spin / threshold; 0 in unused lanes
  Lanes<float> axis_x;
  Lanes<float> axis_y;
};

struct Leader {
  Bound bound;  // rounded up
  std::uint32_t slot;
};

// The constants of the bound. Ice::energy() is what it bounds.
struct BoundFormula {
  // log2((x / divisor)^exponent), slightly overestimated
  struct Power {
    Power() = default;
    Power(double exponent, double divisor);

    float per_bit = 0;
    std::array<float, 6> correction{};
  };

  Power along;
  Power across;
  float alpha = 0;
  float slack = 0;  // tesla; more than the rounding error of any field
};

struct Workspace {
  explicit Workspace(const Couplings& couplings);

  struct alignas(64) Bounds {
    Lanes<Bound> lanes;
  };

  BoundFormula formula;
  std::vector<Tile> tiles;
  // A tournament: level 0 has a bound for each slot, and each further level the winners of groups of the one below.
  std::vector<std::vector<Bounds>> levels;
  std::vector<std::uint64_t> changed_at;  // by tile: `clock` when its fields last changed
  std::uint64_t clock = 0;
  std::vector<TileField<float>> terms;  // scratch: the two terms of the energies being bounded
  std::vector<std::uint32_t> stale;     // scratch: tiles, then groups, whose bounds are out of date
};

// Each of these returns the slot with the highest bound afterwards.

Leader apply_field(Workspace& workspace, Vector2 field);

// Adds `change` times the links' patches to the sums, and renews the bounds of their tiles.
Leader spread_flip(Workspace& workspace, std::span<const Link> links, const Patch* patches, double change);

// Takes a slot out of the tournament until the bounds of its tile are renewed.
Leader withdraw(Workspace& workspace, std::uint32_t slot);

// Changes the sums alone.
void add_patches(Workspace& workspace, std::span<const Link> links, const Patch* patches, double change);

}  // namespace spin_ice
