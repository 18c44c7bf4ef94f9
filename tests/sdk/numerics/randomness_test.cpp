// Seeds, draws, and the variation of genomes. Tolerances on frequencies are about 5 standard errors.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "squarc/random.hpp"
#include "squarc/variation.hpp"

namespace squarc {
namespace {

constexpr std::size_t many = 10000;

// One scalar and one array of this type and range.
GenomeLayout layout_of(GeneType type, double min, double max, std::size_t size = many) {
  GenomeLayout layout;
  layout.add({"scalar", type, min, max, {}, {}});
  layout.add({"array", type, min, max, {size}, {}, size});
  return layout;
}

double share_changed(const Genome& before, const Genome& after) {
  const auto changed = std::transform_reduce(before.arrays.begin(), before.arrays.end(), after.arrays.begin(), 0,
                                             std::plus<>(), std::not_equal_to<>());
  return changed / static_cast<double>(before.arrays.size());
}

// Stored studies resume only while these hold. They are the outputs of the published SplitMix64 for this seed.
TEST(Random, IsSplitMix64) {
  Random random(1234567);
  EXPECT_EQ(random(), 6457827717110365317U);
  EXPECT_EQ(random(), 3203168211198807973U);
  EXPECT_EQ(random(), 9817491932198370423U);
}

TEST(Random, DrawsEveryPermutationEquallyOften) {
  Random random(1);
  std::map<std::vector<std::uint32_t>, int> counts;
  for (int draw = 0; draw < 6000; ++draw) ++counts[random.permutation(3)];
  EXPECT_EQ(counts.size(), 6);
  for (const auto& [order, count] : counts) EXPECT_NEAR(count, 1000, 150);
}

TEST(Seeds, OfNeighbouringPathsStartStreamsWithNothingInCommon) {
  std::set<std::uint64_t> draws;
  std::size_t count = 0;
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    for (const char* name : {"", "a", "b", "ab", "ba"}) {
      for (std::uint64_t path = 0; path < 64; ++path) {
        Random random(derive_seed(seed, name, path / 8, path % 8));
        for (int draw = 0; draw < 20; ++draw, ++count) draws.insert(random());
      }
    }
  }
  EXPECT_EQ(draws.size(), count);
  EXPECT_NE(derive_seed(1, "ab", "c"), derive_seed(1, "a", "bc"));
}

TEST(Variation, StaysWithinAnyBounds) {
  Random random(2);
  for (int trial = 0; trial < 400; ++trial) {
    const GeneType type = trial % 2 == 0 ? GeneType::real : GeneType::log;
    // The bounds of an array are floats.
    const auto min = static_cast<float>(std::exp(random.uniform(-20, 20)) * (trial % 4 == 0 ? -1 : 1));
    const auto max = static_cast<float>(min + (std::abs(min) * std::exp(random.uniform(-16, 16))));
    const GenomeLayout layout = layout_of(type, min, max, 100);
    Genome genome = random_genome(layout, random);
    redraw_genes(genome, layout, 0.5, random);
    const auto inside = [=](double gene) { return gene >= min && gene <= max; };
    ASSERT_TRUE(inside(genome.scalars.at(0)) && std::ranges::all_of(genome.arrays, inside)) << min << " to " << max;
  }
}

TEST(Variation, DrawsEveryWholeNumberEquallyOftenWithBothBounds) {
  Random random(3);
  for (const GeneType type : {GeneType::integer, GeneType::categorical, GeneType::seed}) {
    std::map<double, int> counts;
    for (const float gene : random_genome(layout_of(type, -1, 2), random).arrays) ++counts[gene];
    EXPECT_EQ(counts.size(), 4);
    for (const double value : {-1, 0, 1, 2}) EXPECT_NEAR(counts[value], 2500, 220) << value;
  }
}

TEST(Variation, DrawsLogGenesEvenlyOverTheDecades) {
  Random random(4);
  const auto below_a_hundredth = [&](GeneType type) {
    const Genome genome = random_genome(layout_of(type, 1e-4, 1), random);
    return static_cast<double>(std::ranges::count_if(genome.arrays, [](float gene) { return gene < 0.01; })) / many;
  };
  EXPECT_NEAR(below_a_hundredth(GeneType::log), 0.5, 0.025);
  EXPECT_NEAR(below_a_hundredth(GeneType::real), 0.01, 0.005);
}

TEST(Variation, RedrawsTheGivenShareOverTheWholeRange) {
  Random random(5);
  const GenomeLayout layout = layout_of(GeneType::real, 1, 3);
  const Genome parent{{0}, std::vector<float>(many)};
  for (const double rate : {0.0, 0.2, 1.0}) {
    Genome child = parent;
    redraw_genes(child, layout, rate, random);
    EXPECT_NEAR(share_changed(parent, child), rate, 0.05 * std::sqrt(rate * (1 - rate)));
    const double sum = std::accumulate(child.arrays.begin(), child.arrays.end(), 0.0);
    EXPECT_NEAR(sum, 2 * share_changed(parent, child) * many, 300 * std::sqrt(rate));
  }
}

TEST(Variation, InfectsTheGivenShareWithTheDonorsGenes) {
  Random random(6);
  const GenomeLayout layout = layout_of(GeneType::real, -1, 1);
  const Genome host = random_genome(layout, random);
  const Genome donor = random_genome(layout, random);
  EXPECT_EQ(infect(host, donor, 0, random), host);
  EXPECT_EQ(infect(host, donor, 1, random), donor);
  const Genome child = infect(host, donor, 0.3, random);
  EXPECT_NEAR(share_changed(host, child), 0.3, 0.025);
  EXPECT_DOUBLE_EQ(share_changed(host, child) + share_changed(donor, child), 1);
}

}  // namespace
}  // namespace squarc
