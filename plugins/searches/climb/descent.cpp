#include "descent.hpp"

#include <algorithm>
#include <cmath>

#include "squarc/variation.hpp"

namespace climb {
namespace {

using squarc::GeneBlock;
using squarc::Genome;
using squarc::Trial;

constexpr double least_size = 1e-6;  // of its range, so that an array of zeros can move
constexpr double least_step = 1e-4;  // its probes still exceed the rounding of a float
constexpr double most_step = 1;
constexpr double least_momentum = 0.05;
constexpr double most_momentum = 0.95;
constexpr double adaptation = 0.3;     // the most that one result changes the logarithm of the step
constexpr double most_setback = 0.35;  // a centre whose error exceeds the best by this share has lost its way

void draw_signs(std::span<float> signs, squarc::Random& random) {
  std::uint64_t bits = 0;
  for (std::size_t index = 0; index < signs.size(); ++index, bits >>= 1U) {
    if (index % 64 == 0) bits = random();
    signs[index] = static_cast<float>((2 * static_cast<int>(bits & 1U)) - 1);
  }
}

}  // namespace

Descent::Descent(const squarc::GenomeLayout& layout, const DescentSettings& settings)
    : settings_(settings), step_(settings.first_step), velocity_(layout.array_count) {
  std::ranges::copy_if(layout.blocks, std::back_inserter(blocks_), [](const GeneBlock& block) {
    return !block.is_scalar() && block.type == squarc::GeneType::real;
  });
}

void Descent::move_to(const Genome& genome) { centre_ = genome; }

std::vector<Genome> Descent::ask(std::size_t count, squarc::Random& random) {
  sizes_.clear();
  for (const GeneBlock& block : blocks_) {
    sizes_.push_back(std::max(squarc::size_of(centre_, block), least_size * (block.max - block.min)));
  }
  std::vector<Genome> genomes{centre_};
  if (check_) genomes.push_back(std::move(check_->genome));
  std::vector<float> signs(velocity_.size());
  while (genomes.size() < count) {
    draw_signs(signs, random);
    shift(genomes.emplace_back(centre_), signs, settings_.probe * step_);
  }
  return genomes;
}

void Descent::tell(std::span<const Trial> trials, const Trial& best) {
  const Trial& centre = trials.front();
  const auto probes = trials.subspan(check_ ? 2 : 1);
  const double ratio = check_ ? (check_->loss_before - trials[1].loss()) / check_->predicted_gain : settings_.trust;
  if (check_) adapt_momentum(centre.loss() < trials[1].loss());
  check_.reset();
  if (centre.loss() - best.loss() > most_setback * std::abs(best.loss())) {
    centre_ = *best.genome;
    std::ranges::fill(velocity_, 0);
  } else {
    take_step(centre, probes);
  }
  adapt_step(ratio);
}

void Descent::adapt_step(double ratio) {
  step_ =
      std::clamp(step_ * std::exp(adaptation * std::clamp(ratio - settings_.trust, -1.0, 1.0)), least_step, most_step);
}

// Momentum carries a step along a valley, but overshoots in a bowl. This settles where it helps as often as wanted.
void Descent::adapt_momentum(bool helped) {
  const double factor = std::exp(adaptation * (settings_.momentum_success - (helped ? 1 : 0)));
  momentum_ = std::clamp(1 - ((1 - momentum_) * factor), least_momentum, most_momentum);
}

// With rise r_k along the signs z_k, the step is -step Σ r_k z_k / |r|. To first order it gains |r| / settings_.probe.
void Descent::take_step(const Trial& centre, std::span<const Trial> probes) {
  // Rises count from the probes' mean, not from the centre: that cancels the curvature which they all share.
  double mean = 0;
  double counted = 0;
  for (const Trial& probe : probes) {
    if (probe.error) mean += (*probe.error - mean) / ++counted;
  }
  const auto rise = [&](const Trial& probe) { return probe.error.value_or(mean) - mean; };
  double norm = 0;
  for (const Trial& probe : probes) norm = std::hypot(norm, rise(probe));
  if (norm == 0) {  // a plateau: look farther
    step_ *= 4;
    return;
  }
  std::vector<float> change(velocity_.size());
  const float* from = centre.genome->arrays.data();
  for (const Trial& probe : probes) {
    const float* to = probe.genome->arrays.data();
    for (std::size_t index = 0; index < blocks_.size(); ++index) {
      const auto weight = static_cast<float>(-rise(probe) / norm / settings_.probe / sizes_[index]);
      const std::size_t first = blocks_[index].offset;
      const std::size_t end = first + blocks_[index].size;
      for (std::size_t gene = first; gene < end; ++gene) change[gene] += weight * (to[gene] - from[gene]);
    }
  }
  // Nesterov's momentum.
  const auto momentum = static_cast<float>(momentum_);
  for (std::size_t gene = 0; gene < change.size(); ++gene) {
    velocity_[gene] = (momentum * velocity_[gene]) + change[gene];
  }
  centre_ = *centre.genome;
  shift(centre_, change, 1);
  check_ = {centre_, centre.loss(), norm / settings_.probe};
  shift(centre_, velocity_, momentum);
}

void Descent::shift(Genome& genome, std::span<const float> direction, double length) const {
  for (std::size_t index = 0; index < blocks_.size(); ++index) {
    squarc::shift_array(genome, blocks_[index], direction, length * sizes_[index]);
  }
}

}  // namespace climb
