#include "kernel.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernel.cpp"
#include <hwy/foreach_target.h>  // NOLINT(misc-header-include-cycle): it compiles this file once for each target
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace spin_ice::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<float, tile_size> floats;
constexpr hn::CappedTag<Bound, tile_size> integers;
constexpr hn::CappedTag<double, tile_size / 2> doubles;
using Floats = hn::Vec<decltype(floats)>;
using Integers = hn::Vec<decltype(integers)>;
using Doubles = hn::Vec<decltype(doubles)>;
constexpr std::size_t width = hn::MaxLanes(floats);
constexpr std::size_t double_width = hn::MaxLanes(doubles);

HWY_INLINE Floats all(float value) { return hn::Set(floats, value); }
HWY_INLINE Floats load(const float* from) { return hn::Load(floats, from); }

// A vector of floats from as many doubles.
HWY_INLINE Floats narrow(const double* from) {
  constexpr hn::Rebind<float, decltype(doubles)> part;
  const auto lower = hn::DemoteTo(part, hn::Load(doubles, from));
#if HWY_TARGET == HWY_SCALAR
  return lower;
#else
  return hn::Combine(floats, hn::DemoteTo(part, hn::Load(doubles, from + double_width)), lower);
#endif
}

template <std::size_t Count>
HWY_INLINE Floats polynomial(const std::array<float, Count>& highest_first, Floats x) {
  Floats sum = all(highest_first[0]);
  for (std::size_t index = 1; index < Count; ++index) sum = hn::MulAdd(sum, x, all(highest_first[index]));
  return sum;
}

// The bits of x = 2^e m, read as an integer, are (e + m - 1) 2^23 above those of 1. A polynomial in m adds the rest.
HWY_INLINE Floats log2_of(const BoundFormula::Power& power, Floats x) {
  const Integers one = hn::BitCast(integers, all(1));
  const Integers bits = hn::BitCast(integers, x);
  const Floats m = hn::BitCast(floats, hn::OrAnd(one, bits, hn::Set(integers, 0x7fffff)));
  return hn::MulAdd(hn::ConvertTo(floats, hn::Sub(bits, one)), all(power.per_bit), polynomial(power.correction, m));
}

// 2^x + addend, for |x| < 126, with a relative error of the power below 4e-6.
HWY_INLINE Floats add_exp2(Floats x, Floats addend) {
  // NOLINTNEXTLINE(modernize-use-std-numbers): a Chebyshev fit, whose linear term only resembles ln 2
  constexpr std::array within_half{0.00966636852F, 0.0559219758F, 0.24022349F, 0.693121045F, 1.0F};
  const Floats rounder = all(0x1.8p23F + 127);  // a sum with it holds the exponent field in its low bits
  const Floats shifted = hn::Add(x, rounder);
  const Floats whole = hn::BitCast(floats, hn::ShiftLeft<23>(hn::BitCast(integers, shifted)));
  return hn::MulAdd(polynomial(within_half, hn::Sub(x, hn::Sub(shifted, rounder))), whole, addend);
}

// A bound takes three stages. Each runs over all the tiles before the next, because one long chain of dependent
// operations would leave most of the processor idle.
HWY_INLINE void scale_fields(const Tile& tile, Floats alpha, Floats field_slack, TileField<float>& scaled) {
  for (std::size_t lane = 0; lane < tile_size; lane += width) {
    const Floats along = hn::MulAdd(narrow(&tile.sums.along[lane]), alpha, load(&tile.external.along[lane]));
    const Floats across = hn::MulAdd(narrow(&tile.sums.across[lane]), alpha, load(&tile.external.across[lane]));
    const Floats weight = load(&tile.weight[lane]);
    const Floats slack = hn::Mul(hn::Abs(weight), field_slack);
    hn::Store(hn::MulAdd(along, weight, slack), floats, &scaled.along[lane]);
    hn::Store(hn::MulAdd(hn::Abs(across), hn::Abs(weight), slack), floats, &scaled.across[lane]);
  }
}

// Where the field does not oppose the spin, both terms become negligible, and the bound -1.
HWY_INLINE void take_logarithms(const BoundFormula& formula, TileField<float>& terms) {
  for (std::size_t lane = 0; lane < tile_size; lane += width) {
    const Floats along = load(&terms.along[lane]);
    const Floats across = load(&terms.across[lane]);
    const auto opposed = hn::Gt(along, all(0));
    hn::Store(hn::IfThenElse(opposed, log2_of(formula.along, along), all(-100)), floats, &terms.along[lane]);
    hn::Store(hn::IfThenElse(opposed, log2_of(formula.across, across), all(-100)), floats, &terms.across[lane]);
  }
}

HWY_INLINE void add_powers(const TileField<float>& logarithms, Workspace::Bounds& bounds) {
  for (std::size_t lane = 0; lane < tile_size; lane += width) {
    const Floats energy = add_exp2(load(&logarithms.along[lane]), add_exp2(load(&logarithms.across[lane]), all(-1)));
    hn::Store(hn::BitCast(integers, energy), integers, &bounds.lanes[lane]);
  }
}

HWY_INLINE void add_patch(const Patch& patch, Doubles change, Patch& sums) {
  for (const auto part : {&Patch::along, &Patch::across}) {
    for (std::size_t lane = 0; lane < tile_size; lane += double_width) {
      double* sum = &(sums.*part)[lane];
      hn::Store(hn::MulAdd(hn::Load(doubles, &(patch.*part)[lane]), change, hn::Load(doubles, sum)), doubles, sum);
    }
  }
}

// A group's winner carries its place within the group in these low bits.
constexpr Bound place_bits = group_size - 1;
constexpr std::size_t group_tiles = group_size / tile_size;

HWY_INLINE Bound& entry(std::vector<Workspace::Bounds>& level, std::size_t index) {
  return level[index / tile_size].lanes[index % tile_size];
}

HWY_INLINE Bound winner_of(const std::vector<Workspace::Bounds>& level, std::size_t group) {
  const std::size_t end = std::min(level.size(), (group + 1) * group_tiles);
  Integers best = hn::Set(integers, cannot_flip);
  Integers places = hn::Iota(integers, 0);
  for (std::size_t tile = group * group_tiles; tile < end; ++tile) {
    for (std::size_t lane = 0; lane < tile_size; lane += width) {
      const Integers bounds = hn::Load(integers, &level[tile].lanes[lane]);
      best = hn::Max(best, hn::OrAnd(places, bounds, hn::Set(integers, ~place_bits)));
      places = hn::Add(places, hn::Set(integers, width));
    }
  }
  return hn::GetLane(hn::MaxOfLanes(integers, best));
}

// Plays the first `count` stale groups, which are in order, and those above them.
HWY_INLINE Leader replay(Workspace& workspace, std::size_t count) {
  auto& levels = workspace.levels;
  std::uint32_t* groups = workspace.stale.data();
  for (std::size_t level = 0; level + 1 < levels.size(); ++level) {
    std::size_t parents = 0;
    for (std::size_t index = 0; index < count; ++index) {
      const std::uint32_t group = groups[index];
      entry(levels[level + 1], group) = winner_of(levels[level], group);
      if (parents == 0 || groups[parents - 1] != group / group_size) groups[parents++] = group / group_size;
    }
    count = parents;
  }
  const Bound winner = winner_of(levels.back(), 0);
  if (winner < 0) return {cannot_flip, 0};
  std::uint32_t place = winner & place_bits;
  for (std::size_t level = levels.size() - 1; level > 0; --level) {
    place = (place * group_size) + (entry(levels[level], place) & place_bits);
  }
  return {winner | place_bits, place};
}

// Renews the bounds of `count` tiles in rising order. change(index) first alters one, and returns its number.
template <class Change>
HWY_INLINE Leader renew(Workspace& workspace, std::size_t count, const Change& change) {
  const BoundFormula formula = workspace.formula;
  const Tile* tiles = workspace.tiles.data();
  TileField<float>* terms = workspace.terms.data();
  std::uint32_t* stale = workspace.stale.data();
  for (std::size_t index = 0; index < count; ++index) {
    const std::uint32_t tile = change(index);
    scale_fields(tiles[tile], all(formula.alpha), all(formula.slack), terms[index]);
    stale[index] = tile;
  }
  for (std::size_t index = 0; index < count; ++index) take_logarithms(formula, terms[index]);

  Workspace::Bounds* bounds = workspace.levels[0].data();
  std::uint64_t* changed_at = workspace.changed_at.data();
  const std::uint64_t now = ++workspace.clock;
  std::size_t groups = 0;
  std::uint32_t last_group = UINT32_MAX;
  for (std::size_t index = 0; index < count; ++index) {
    const std::uint32_t tile = stale[index];
    add_powers(terms[index], bounds[tile]);
    changed_at[tile] = now;
    const std::uint32_t group = tile / group_tiles;
    stale[groups] = group;
    groups += group != last_group ? 1 : 0;
    last_group = group;
  }
  return replay(workspace, groups);
}

Leader apply_field_target(Workspace& workspace, Vector2 field) {
  const Floats x = all(static_cast<float>(field.x));
  const Floats y = all(static_cast<float>(field.y));
  Tile* tiles = workspace.tiles.data();
  return renew(workspace, workspace.tiles.size(), [&](std::size_t index) HWY_ATTR {
    Tile& tile = tiles[index];
    for (std::size_t lane = 0; lane < tile_size; lane += width) {
      const Floats axis_x = load(&tile.axis_x[lane]);
      const Floats axis_y = load(&tile.axis_y[lane]);
      hn::Store(hn::MulAdd(axis_x, x, hn::Mul(axis_y, y)), floats, &tile.external.along[lane]);
      hn::Store(hn::NegMulAdd(axis_y, x, hn::Mul(axis_x, y)), floats, &tile.external.across[lane]);
    }
    return static_cast<std::uint32_t>(index);
  });
}

void add_patches_target(Workspace& workspace, std::span<const Link> links, const Patch* patches, double change) {
  Tile* tiles = workspace.tiles.data();
  for (const Link link : links) add_patch(patches[link.patch], hn::Set(doubles, change), tiles[link.tile].sums);
}

Leader spread_flip_target(Workspace& workspace, std::span<const Link> links, const Patch* patches, double change) {
  Tile* tiles = workspace.tiles.data();
  return renew(workspace, links.size(), [=](std::size_t index) HWY_ATTR {
    const Link link = links[index];
    add_patch(patches[link.patch], hn::Set(doubles, change), tiles[link.tile].sums);
    return link.tile;
  });
}

Leader withdraw_target(Workspace& workspace, std::uint32_t slot) {
  entry(workspace.levels[0], slot) = cannot_flip;
  workspace.stale[0] = slot / group_size;
  return replay(workspace, 1);
}

}  // namespace
}  // namespace spin_ice::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace spin_ice {

HWY_EXPORT(apply_field_target);
HWY_EXPORT(spread_flip_target);
HWY_EXPORT(withdraw_target);
HWY_EXPORT(add_patches_target);

BoundFormula::Power::Power(double exponent, double divisor) : per_bit(static_cast<float>(exponent * 0x1p-23)) {
  // log2(m) - (m - 1) on [1, 2] to within 1.7e-5. The margin covers that, the error of 2^x, and rounding.
  constexpr std::array fit{0.0430049578, -0.402513394, 1.58947429, -3.48987855, 4.04785541, -1.78792621};
  const double margin = (3e-5 * exponent) + 1e-5;
  std::ranges::transform(fit, correction.begin(), [=](double term) { return static_cast<float>(exponent * term); });
  correction.back() = static_cast<float>((exponent * (fit.back() - std::log2(divisor))) + margin);
}

Workspace::Workspace(const Couplings& couplings)
    : tiles(couplings.tiles()), changed_at(tiles.size()), terms(tiles.size()), stale(tiles.size()) {
  for (std::size_t slot = 0; slot < couplings.axes.size(); ++slot) {
    tiles[slot / tile_size].axis_x[slot % tile_size] = static_cast<float>(couplings.axes[slot].x);
    tiles[slot / tile_size].axis_y[slot % tile_size] = static_cast<float>(couplings.axes[slot].y);
  }
  Bounds unused{};
  unused.lanes.fill(cannot_flip);
  for (std::size_t entries = couplings.axes.size();; entries = (entries + group_size - 1) / group_size) {
    levels.emplace_back((entries + tile_size - 1) / tile_size, unused);
    if (entries <= group_size) break;
  }
}

Leader apply_field(Workspace& workspace, Vector2 field) {
  return HWY_DYNAMIC_DISPATCH(apply_field_target)(workspace, field);
}

Leader spread_flip(Workspace& workspace, std::span<const Link> links, const Patch* patches, double change) {
  return HWY_DYNAMIC_DISPATCH(spread_flip_target)(workspace, links, patches, change);
}

Leader withdraw(Workspace& workspace, std::uint32_t slot) {
  return HWY_DYNAMIC_DISPATCH(withdraw_target)(workspace, slot);
}

void add_patches(Workspace& workspace, std::span<const Link> links, const Patch* patches, double change) {
  HWY_DYNAMIC_DISPATCH(add_patches_target)(workspace, links, patches, change);
}

}  // namespace spin_ice
#endif
