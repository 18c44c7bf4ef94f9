#include "squarc/variation.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>

namespace squarc {
namespace {

// The gene at `position` in [0, 1) of its range.
double gene_at(const GeneBlock& block, double position) {
  switch (block.type) {
    case GeneType::real:
      return block.min + ((block.max - block.min) * position);
    case GeneType::log:
      return std::clamp(block.min * std::pow(block.max / block.min, position), block.min, block.max);
    default:
      return block.min + std::floor((block.max - block.min + 1) * position);
  }
}

// One draw gives both the decision and the value. A mask selects, since a branch on chance cannot be predicted.
template <class GeneAt>
void redraw_array(std::span<float> genes, double rate, Random& random, const GeneAt& gene_at_position) {
  const auto threshold = static_cast<std::uint64_t>(rate * 0x1p32);
  for (float& gene : genes) {
    const std::uint64_t bits = random();
    const auto fresh =
        std::bit_cast<std::uint32_t>(static_cast<float>(gene_at_position(static_cast<double>(bits >> 32U) * 0x1p-32)));
    const std::uint32_t mask = 0U - static_cast<std::uint32_t>((bits & UINT32_MAX) < threshold);
    gene = std::bit_cast<float>((fresh & mask) | (std::bit_cast<std::uint32_t>(gene) & ~mask));
  }
}

template <class Gene>
void copy_some(std::vector<Gene>& genes, const std::vector<Gene>& donor, double rate, Random& random) {
  for (std::size_t index = 0; index < genes.size(); ++index) {
    if (random.chance(rate)) genes[index] = donor[index];
  }
}

}  // namespace

Genome random_genome(const GenomeLayout& layout, Random& random) {
  Genome genome{std::vector<double>(layout.scalar_count), std::vector<float>(layout.array_count)};
  redraw_genes(genome, layout, 1, random);
  return genome;
}

void redraw_genes(Genome& genome, const GenomeLayout& layout, double rate, Random& random) {
  for (const GeneBlock& block : layout.blocks) {
    if (block.is_scalar()) {
      if (random.chance(rate)) genome.scalars[block.offset] = gene_at(block, random.uniform());
      continue;
    }
    const auto genes = std::span(genome.arrays).subspan(block.offset, block.size);
    if (block.type == GeneType::real) {  // nearly all genes: keep the switch out of this loop
      redraw_array(genes, rate, random,
                   [low = block.min, width = block.max - block.min](double at) { return low + (width * at); });
    } else {
      redraw_array(genes, rate, random, [&block](double at) { return gene_at(block, at); });
    }
  }
}

Genome infect(const Genome& host, const Genome& donor, double rate, Random& random) {
  if (rate >= 1) return donor;
  Genome child = host;
  copy_some(child.scalars, donor.scalars, rate, random);
  copy_some(child.arrays, donor.arrays, rate, random);
  return child;
}

}  // namespace squarc
