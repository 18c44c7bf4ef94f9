#include "genome.hpp"

#include <algorithm>
#include <array>

#include "instrument.hpp"

namespace electrodes {

void repair(std::vector<Electrode>& electrodes, std::size_t most_inputs) {
  std::array<std::size_t, 2> driven_in_half{};
  std::size_t inputs = 0;
  for (std::size_t index = 0; index < electrodes.size(); ++index) {
    Role& role = electrodes[index].role;
    if (role != Role::input && role != Role::control) continue;
    if (++driven_in_half.at(2 * index / electrodes.size()) > most_driven_in_half) role = Role::output;
    if (role == Role::input && ++inputs > most_inputs) role = Role::control;
  }
  if (inputs > 0) return;
  for (const Role spare : {Role::control, Role::output, Role::ground}) {
    if (const auto found = std::ranges::find(electrodes, spare, &Electrode::role); found != electrodes.end()) {
      found->role = Role::input;
      return;
    }
  }
}

}  // namespace electrodes
