#include "archive.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "squarc/random.hpp"

namespace novelty {
namespace {

double brute_force(const Individual& individual, const std::vector<Individual>& known, std::size_t k) {
  std::vector<double> distances;
  for (const Individual& other : known) {
    if (other.id == individual.id || other.behaviour.empty()) continue;
    double distance = 0;
    for (std::size_t axis = 0; axis < other.behaviour.size(); ++axis) {
      distance = std::hypot(distance, other.behaviour[axis] - individual.behaviour[axis]);
    }
    distances.push_back(distance);
  }
  std::ranges::sort(distances);
  distances.resize(std::min(k, distances.size()));
  return std::reduce(distances.begin(), distances.end()) / static_cast<double>(distances.size());
}

// Whole numbers, as ranks are, so that behaviours coincide and distances tie.
std::vector<double> random_behaviour(std::size_t axes, squarc::Random& random) {
  std::vector<double> behaviour(axes);
  for (double& value : behaviour) value = static_cast<double>(random.below(12));
  return behaviour;
}

TEST(Novelty, CountsThePopulationAsWellAsTheArchive) {
  Archive archive(1);
  Individual old{0, {0}};
  archive.add(old);
  const std::vector<Individual> population{{1, {10}}, {2, {10.1}}};
  EXPECT_NEAR(archive.novelty(population[0], population, 1), 0.1, 1e-12);
}

TEST(Novelty, CountsAnArchivedMemberOnceAndNeverItself) {
  Archive archive(1);
  std::vector<Individual> population{{0, {0}}, {1, {1}}, {2, {5}}};
  archive.add(population[0]);
  archive.add(population[1]);
  EXPECT_EQ(archive.novelty(population[0], population, 2), 3);
  EXPECT_EQ(archive.novelty(population[0], population, 15), 3);
}

TEST(Novelty, IsInfiniteAmongFailuresAlone) {
  Archive archive(2);
  std::vector<Individual> population{{0, {1, 1}}, {1, {}}};
  EXPECT_EQ(archive.novelty(population[0], population, 3), INFINITY);
  archive.add(population[0]);
  EXPECT_EQ(archive.novelty(population[0], population, 3), INFINITY);
}

// The archive grows through several rebuilds of its tree.
TEST(Novelty, EqualsBruteForceAsTheArchiveGrows) {
  squarc::Random random(1);
  for (const std::size_t axes : {1, 3, 6}) {
    Archive archive(axes);
    std::vector<Individual> population{{0, random_behaviour(axes, random)}, {1, {}}};
    std::vector<Individual> retired;  // archived, and no longer in the population
    for (std::size_t id = 2; id < 1200; ++id) {
      Individual& child = population.emplace_back(Individual{id, random_behaviour(axes, random)});
      if (random.chance(0.7)) archive.add(child);
      std::vector<Individual> known = retired;
      known.insert(known.end(), population.begin(), population.end());
      const std::size_t k = 1 + random.below(20);
      ASSERT_NEAR(archive.novelty(child, population, k), brute_force(child, known, k), 1e-12) << axes << ", " << id;
      if (population.size() < 30) continue;
      std::swap(population[random.below(population.size())], population.back());
      if (population.back().archived) retired.push_back(population.back());
      population.pop_back();
    }
  }
}

}  // namespace
}  // namespace novelty
