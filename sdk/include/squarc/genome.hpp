#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace squarc {

enum class GeneType : std::uint8_t { real, log, integer, categorical, seed };

// Genes of one type and range, named by the parameter that would fix them.
struct GeneBlock {
  std::string name;
  GeneType type = GeneType::real;
  double min = 0;  // both bounds are included
  double max = 0;
  std::vector<std::size_t> shape;    // empty for a scalar
  std::vector<std::string> choices;  // of a categorical gene, whose value is an index into them
  std::size_t size = 1;              // the product of the shape
  std::size_t offset = 0;            // in Genome::scalars or Genome::arrays

  [[nodiscard]] bool is_scalar() const { return shape.empty(); }
};

// The genes that a search may vary.
struct GenomeLayout {
  std::vector<GeneBlock> blocks;
  std::size_t scalar_count = 0;
  std::size_t array_count = 0;

  void add(GeneBlock block) {
    std::size_t& used = block.is_scalar() ? scalar_count : array_count;
    block.offset = used;
    used += block.size;
    blocks.push_back(std::move(block));
  }
};

// One configuration. Arrays are 32-bit: they are nearly all of a study's disk and of a network's memory traffic.
struct Genome {
  std::vector<double> scalars;
  std::vector<float> arrays;

  bool operator==(const Genome&) const = default;
};

}  // namespace squarc
