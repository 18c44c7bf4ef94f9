#include "ice.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "squarc/errors.hpp"

namespace spin_ice {
namespace {

// Tesla. Without it, rounding could make a field at right angles oppose both spins.
constexpr double least_opposing_field = 1e-12;

}  // namespace

Ice::Ice(std::span<const Magnet> magnets, double neighbor_distance, const Astroid& astroid, double flip_limit)
    : couplings_(magnets, neighbor_distance),
      astroid_(astroid),
      most_flips_(static_cast<std::size_t>(flip_limit * magnets.size())),
      thresholds_(magnets.size(), 1),
      spins_(magnets.size()),
      workspace_(couplings_) {
  workspace_.formula.along = {2 / astroid.gamma, astroid.b};
  workspace_.formula.across = {2 / astroid.beta, astroid.c};
  reset();
}

void Ice::configure(double alpha, std::span<const double> thresholds) {
  alpha_ = alpha;
  workspace_.formula.alpha = static_cast<float>(alpha);
  for (std::size_t slot = 0; slot < spins_.size(); ++slot) {
    thresholds_[slot] = thresholds[couplings_.magnet_at[slot]];
    set_spin(slot, spin_at(slot));
  }
}

void Ice::reset() {
  for (std::size_t tile = 0; tile < couplings_.tiles(); ++tile) {
    workspace_.tiles[tile].sums = couplings_.polarised[tile];
  }
  for (std::size_t slot = 0; slot < spins_.size(); ++slot) set_spin(slot, 1);
}

void Ice::set_spins(std::span<const std::int8_t> spins) {
  for (std::size_t slot = 0; slot < spins_.size(); ++slot) {
    const int spin = spins[couplings_.magnet_at[slot]] > 0 ? 1 : -1;
    if (spin == spin_at(slot)) continue;
    set_spin(slot, spin);
    add_patches(workspace_, couplings_.links_from(slot), couplings_.patches.data(), 2 * spin);
  }
}

std::size_t Ice::relax(Vector2 field) {
  const double largest_field = std::abs(field.x) + std::abs(field.y) + (alpha_ * couplings_.largest_sum);
  workspace_.formula.slack = static_cast<float>((largest_field * 0x1p-21) + least_opposing_field);
  contenders_.clear();
  Leader leader = apply_field(workspace_, field);
  for (std::size_t flips = 0;; ++flips) {
    find_next_flip(leader, field);
    if (contenders_.empty()) return flips;
    if (flips == most_flips_) {
      throw squarc::CandidateFailure(
          fmt::format("the {} magnets had not settled after {} flips in a field of ({:.4g}, {:.4g}) T. Raise "
                      "'flip_limit', or lower 'alpha'.",
                      spins_.size(), flips, field.x, field.y));
    }
    const std::size_t slot = contenders_.front().slot;
    const int spin = -spin_at(slot);
    set_spin(slot, spin);
    leader = spread_flip(workspace_, couplings_.links_from(slot), couplings_.patches.data(), 2 * spin);
  }
}

// Leaves the magnet that flips next at the top of the heap, or the heap empty. Energies that were computed stay in the
// heap until a flip reaches their tile, so ties far from the flips cost nothing.
void Ice::find_next_flip(Leader leader, Vector2 field) {
  if (contenders_.size() > 2 * spins_.size()) {
    std::erase_if(contenders_, [this](const Contender& contender) { return is_outdated(contender); });
    std::ranges::make_heap(contenders_, std::less());
  }
  while (!contenders_.empty() && is_outdated(contenders_.front())) {
    std::ranges::pop_heap(contenders_, std::less());
    contenders_.pop_back();
  }
  while (leader.bound >= (contenders_.empty() ? 0 : least_bound(contenders_.front().energy))) {
    const std::uint32_t slot = leader.slot;
    const double exact = energy(slot, field);
    leader = withdraw(workspace_, slot);
    if (exact <= 0) continue;
    contenders_.push_back({exact, couplings_.magnet_at[slot], slot, workspace_.clock});
    std::ranges::push_heap(contenders_, std::less());
  }
}

// Above 0 if the magnet can flip.
double Ice::energy(std::size_t slot, Vector2 field) const {
  const Patch& sums = workspace_.tiles[slot / tile_size].sums;
  const Vector2 axis = couplings_.axes[slot];
  const double along = (axis.x * field.x) + (axis.y * field.y) + (alpha_ * sums.along[slot % tile_size]);
  const double across = (axis.x * field.y) - (axis.y * field.x) + (alpha_ * sums.across[slot % tile_size]);
  if (spin_at(slot) * along >= -least_opposing_field) return 0;
  return std::pow(std::abs(along) / (astroid_.b * thresholds_[slot]), 2 / astroid_.gamma) +
         std::pow(std::abs(across) / (astroid_.c * thresholds_[slot]), 2 / astroid_.beta) - 1;
}

bool Ice::is_outdated(const Contender& contender) const {
  return workspace_.changed_at[contender.slot / tile_size] > contender.time;
}

void Ice::set_spin(std::size_t slot, int spin) {
  spins_[couplings_.magnet_at[slot]] = static_cast<std::int8_t>(spin);
  workspace_.tiles[slot / tile_size].weight[slot % tile_size] = static_cast<float>(-spin / thresholds_[slot]);
}

}  // namespace spin_ice
