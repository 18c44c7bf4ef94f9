#include "procedure.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "squarc/errors.hpp"
#include "squarc/random.hpp"

namespace electrodes {
namespace {

using testing::ElementsAre;
using enum Role;

// Keeps what it is asked to play, and reads what the test says, on every electrode.
struct Recorder : Instrument {
  void begin(const squarc_context& /*context*/) override { ++candidates; }
  void play(std::span<const Connection> given, squarc::MatrixView played, squarc::Matrix& readings) override {
    connections.assign(given.begin(), given.end());
    volts.assign(played.values().begin(), played.values().end());
    for (std::size_t index = 0; index < readings.values().size(); ++index) {
      readings.values()[index] = reading(plays, index % given.size());
    }
    ++plays;
  }

  std::function<double(std::size_t play, std::size_t electrode)> reading = [](std::size_t, std::size_t) { return 1; };
  std::size_t candidates = 0;
  std::size_t plays = 0;
  std::vector<Connection> connections;
  std::vector<double> volts;
};

std::vector<double> run(Procedure& procedure, const std::vector<double>& signal, std::size_t size,
                        std::size_t inputs = 1) {
  std::vector<double> states(signal.size() / inputs * size, NAN);
  procedure.run({signal.data(), signal.size() / inputs, inputs}, states);
  return states;
}

std::vector<Role> repaired(std::vector<Role> roles, std::size_t most_inputs = 32) {
  std::vector<Electrode> electrodes(roles.size());
  std::ranges::transform(roles, electrodes.begin(), [](Role role) { return Electrode{role}; });
  repair(electrodes, most_inputs);
  std::ranges::transform(electrodes, roles.begin(), &Electrode::role);
  return roles;
}

// Each role has a random share, so that genomes with none of it, or with little else, are common.
std::vector<Role> random_roles(squarc::Random& random) {
  std::vector<Role> pool(1 + random.below(5));
  for (Role& role : pool) role = static_cast<Role>(random.below(4));
  std::vector<Role> roles(std::array<std::size_t, 3>{12, 16, 64}.at(random.below(3)));
  for (Role& role : roles) role = pool[random.below(pool.size())];
  return roles;
}

TEST(Repair, FollowsItsRules) {
  EXPECT_THAT(repaired({ground, output, control, control}), ElementsAre(ground, output, input, control));
  EXPECT_THAT(repaired({ground, output, output, ground}), ElementsAre(ground, input, output, ground));
  EXPECT_THAT(repaired({ground, ground}), ElementsAre(input, ground));
  EXPECT_THAT(repaired({output, input, input, input}, 2), ElementsAre(output, input, input, control));
  std::vector<Role> expected(64, output);
  std::fill_n(expected.begin(), 16, input);
  std::fill_n(expected.begin() + 32, 16, input);
  EXPECT_EQ(repaired(std::vector(64, input)), expected);
}

RC_GTEST_PROP(Repair, GivesAnInputAndThenChangesNothing, (std::uint64_t seed)) {
  squarc::Random random(seed);
  const std::size_t most_inputs = 1 + random.below(32);
  const std::vector<Role> once = repaired(random_roles(random), most_inputs);
  const auto inputs = static_cast<std::size_t>(std::ranges::count(once, input));
  RC_ASSERT((inputs >= 1 && inputs <= most_inputs));
  RC_ASSERT(repaired(once, most_inputs) == once);
}

RC_GTEST_PROP(Procedure, KeepsAnyGenomeWithinTheLimits, (std::uint64_t seed)) {
  squarc::Random random(seed);
  Genome genome;
  for (const Role role : random_roles(random)) {
    genome.electrodes.push_back({role, random.uniform(-50, 50), random.uniform(-50, 50)});
  }
  Recorder recorder;
  Procedure procedure(recorder, {32, 1});
  procedure.configure(genome, {});
  run(procedure, {-1, 0.3, 1e300, -HUGE_VAL}, genome.electrodes.size());
  RC_ASSERT(std::ranges::all_of(recorder.volts, [](double volts) { return std::abs(volts) <= 5; }));
  const std::span<const Connection> connections = recorder.connections;
  for (const auto half : {connections.first(connections.size() / 2), connections.last(connections.size() / 2)}) {
    RC_ASSERT(std::ranges::count(half, Connection::driven) <= 16);
  }
}

TEST(Procedure, PlaysNothingThatIsNotANumber) {
  Recorder recorder;
  Procedure procedure(recorder, {32, 1});
  procedure.configure({{{input, NAN}, {output}}}, {});
  EXPECT_THROW(run(procedure, {1}, 2), squarc::CandidateFailure);
  EXPECT_EQ(recorder.plays, 0);
}

TEST(Procedure, GivesTheInputsInTurnAndReadsOnlyOutputs) {
  Recorder recorder;
  Procedure procedure(recorder, {32, 1});
  procedure.configure({{{input, 2, 9}, {control, 9, -3}, {ground}, {input, -4}, {output}, {input, 1}}}, {});
  EXPECT_THAT(run(procedure, {0.5, 0.25}, 6, 2), ElementsAre(0, 0, 0, 0, 1, 0));
  EXPECT_THAT(recorder.volts, ElementsAre(1, -3, -1, 0.5));
  EXPECT_EQ(recorder.connections[2], Connection::grounded);
}

TEST(Procedure, FiltersTheMedianOfTheRepeatsFromRest) {
  for (const auto& [repeats, median] : {std::pair{1U, 8.0}, {2U, 54.0}, {3U, 8.0}, {4U, 6.0}, {5U, 4.0}}) {
    Recorder recorder;
    recorder.reading = [count = repeats](std::size_t play, std::size_t) {
      return std::array{8, 100, 4, -7, 0}.at(play % count);
    };
    Procedure procedure(recorder, {32, repeats});
    procedure.configure({{{input}, {output}}, 0.5}, {});
    for (int again = 0; again < 2; ++again) {
      EXPECT_THAT(run(procedure, {0, 0}, 2), ElementsAre(0, median / 2, 0, median * 0.75));
    }
  }
}

TEST(Procedure, MasksUnstableOutputsOncePerCandidate) {
  Recorder recorder;
  // Only in the first calibration do repeats differ: by 0.04, 0.04 and 0.08 on output 1, and twice that on output 2.
  recorder.reading = [](std::size_t play, std::size_t electrode) {
    return play < 3 ? 0.04 * static_cast<double>(play * electrode) : 1;
  };
  Procedure procedure(recorder, {32, 3, 8, 0.05});
  const Genome genome{{{input}, {output}, {output}}};
  procedure.configure(genome, {});
  for (int again = 0; again < 2; ++again) EXPECT_THAT(run(procedure, {0}, 3), ElementsAre(0, 1, 0));
  EXPECT_EQ(recorder.plays, 9);
  procedure.configure(genome, {});
  EXPECT_THAT(run(procedure, {0}, 3), ElementsAre(0, 1, 1));
  EXPECT_EQ(recorder.candidates, 2);
}

}  // namespace
}  // namespace electrodes
