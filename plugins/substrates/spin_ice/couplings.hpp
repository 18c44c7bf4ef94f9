// The dipolar field that each magnet puts on its neighbours, before it is multiplied by alpha.
//
// Every coupling is a multiple of one power of two, about 2^-52 of the largest possible sum. Sums of them are
// therefore exact: a magnet's field depends on the spins alone, and not on the order in which they flipped.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "geometry.hpp"

namespace spin_ice {

// Magnets that lie close together are updated together, as a tile. A magnet's slot is tile * tile_size + lane.
inline constexpr std::size_t tile_size = 16;

template <class Value>
using Lanes = std::array<Value, tile_size>;

// A field at the magnets of one tile, along and across their axes.
template <class Value>
struct alignas(64) TileField {
  Lanes<Value> along{};
  Lanes<Value> across{};

  bool operator==(const TileField&) const = default;
};

using Patch = TileField<double>;

// The field of a magnet with spin +1 at one tile.
struct Link {
  std::uint32_t tile;
  std::uint32_t patch;
};

struct Couplings {
  Couplings(std::span<const Magnet> magnets, double neighbor_distance);

  [[nodiscard]] std::size_t tiles() const { return polarised.size(); }

  // In order of tile, the slot's own among them.
  [[nodiscard]] std::span<const Link> links_from(std::size_t slot) const {
    return {links.data() + first_link[slot], links.data() + first_link[slot + 1]};
  }

  std::vector<std::uint32_t> magnet_at;  // by slot
  std::vector<Vector2> axes;             // by slot
  std::vector<Link> links;
  std::vector<std::size_t> first_link;  // by slot
  std::vector<Patch> patches;           // equal ones are stored once, so a periodic array has few
  std::vector<Patch> polarised;         // by tile: the sums when every spin is +1
  double largest_sum = 0;               // no sum exceeds it
};

// Throws InputError, without building anything, if magnets overlap or have too many neighbours in all.
void check_spacing(std::span<const Magnet> magnets, double neighbor_distance);

}  // namespace spin_ice
