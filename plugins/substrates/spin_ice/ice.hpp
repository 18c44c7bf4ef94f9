// An array of dipoles that flip one at a time: the model of flatspin (Jensen et al. 2020).
//
// The spins are its whole state. Bounds in single precision only rule magnets out; every flip is decided by energy().
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "couplings.hpp"
#include "geometry.hpp"
#include "kernel.hpp"

namespace spin_ice {

// Thresholds, in tesla, lie between these. With the schema's bounds they keep the kernel's powers in range.
inline constexpr double least_threshold = 1e-6;
inline constexpr double greatest_threshold = 100;

class Ice {
 public:
  // One relaxation may take `flip_limit` flips for each magnet.
  Ice(std::span<const Magnet> magnets, double neighbor_distance, const Astroid& astroid, double flip_limit);

  // Keeps the spins. `thresholds` are by magnet.
  void configure(double alpha, std::span<const double> thresholds);

  // Sets every spin to +1.
  void reset();

  // Flips the magnet of highest energy until none can flip, and returns the number of flips. The field is in tesla.
  // Throws CandidateFailure past the flip limit.
  std::size_t relax(Vector2 field);

  // By magnet, each -1 or 1.
  [[nodiscard]] std::span<const std::int8_t> spins() const { return spins_; }

  // Gives exactly the future of having arrived at these spins. It costs less than a flip for each that differs.
  void set_spins(std::span<const std::int8_t> spins);

 private:
  // A magnet that can flip, with its energy at one time of the workspace's clock.
  struct Contender {
    double energy;
    std::uint32_t magnet;
    std::uint32_t slot;
    std::uint64_t time;

    bool operator<(const Contender& other) const {
      return energy < other.energy || (energy == other.energy && magnet > other.magnet);
    }
  };

  [[nodiscard]] double energy(std::size_t slot, Vector2 field) const;
  [[nodiscard]] bool is_outdated(const Contender& contender) const;
  void find_next_flip(Leader leader, Vector2 field);
  void set_spin(std::size_t slot, int spin);
  [[nodiscard]] int spin_at(std::size_t slot) const { return spins_[couplings_.magnet_at[slot]] > 0 ? 1 : -1; }

  Couplings couplings_;
  Astroid astroid_;
  std::size_t most_flips_;
  double alpha_ = 0;
  std::vector<double> thresholds_;  // by slot
  std::vector<std::int8_t> spins_;
  Workspace workspace_;
  std::vector<Contender> contenders_;  // a heap of those withdrawn from the tournament
};

}  // namespace spin_ice
