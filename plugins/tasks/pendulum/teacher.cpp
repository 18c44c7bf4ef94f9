#include "teacher.hpp"

#include <algorithm>
#include <cmath>

#include "squarc/errors.hpp"

namespace pendulum {
namespace {

constexpr double longest_trial = 10;    // s
constexpr double settled_share = 0.02;  // of the widest angle, and of that angle a second
constexpr int most_futile_trials = 2000;

// The mean magnitude of the links' angles, or of their rates.
double mean_magnitude(const State& state, std::size_t first, std::size_t links) {
  double sum = 0;
  for (std::size_t link = 0; link < links; ++link) sum += std::abs(state[first + link]);
  return sum / links;
}

// The states that are kept of one trial; none if it falls. Most of a trial is spent near balance, so a state's chance
// is in proportion to its lean.
std::vector<State> trial(const Teacher& teacher, squarc::Random& random) {
  const Cart& cart = teacher.cart;
  State state{teacher.widest.cart * random.uniform(-1, 1)};
  for (std::size_t link = 1; link <= cart.links; ++link) state[link] = teacher.widest.angle * random.uniform(-1, 1);
  std::vector<State> kept;
  for (std::size_t step = 0; step * cart.period < longest_trial; ++step) {
    const double lean = mean_magnitude(state, 1, cart.links) / teacher.widest.angle;
    const double sway = mean_magnitude(state, cart.coordinates() + 1, cart.links) / teacher.widest.angle;
    if (std::max(lean, sway) < settled_share) break;
    if (random.chance(teacher.keep * lean)) kept.push_back(state);
    state = cart.advance(state, teacher.regulator.force(state));
    if (cart.has_fallen(state)) return {};
  }
  return kept;
}

}  // namespace

squarc::Matrix Teacher::demonstrate(const squarc::Splits& splits, std::uint64_t seed) const {
  squarc::Matrix states(splits.rows(), cart.variables());
  squarc::Random random(seed);
  std::size_t row = 0;
  for (const std::size_t rows : {splits.train, splits.validation, splits.test}) {
    int futile = 0;
    for (const std::size_t end = row + rows; row < end;) {
      const std::vector<State> kept = trial(*this, random);
      futile = kept.empty() ? futile + 1 : 0;
      if (futile == most_futile_trials) {
        throw squarc::InputError("the regulator balances almost no trial. Lower 'train_angle' or 'period'.");
      }
      for (std::size_t index = 0; index < kept.size() && row < end; ++index, ++row) {
        std::copy_n(kept[index].begin(), cart.variables(), states.row(row).begin());
      }
    }
  }
  return states;
}

}  // namespace pendulum
