// What the parameters say about a network before any gene has a value: its blocks, its links and their genes.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "squarc/substrate.hpp"

namespace esn {

struct BlockPlan {
  std::string prefix;  // of its genes' names: "blocks/0/", or nothing in a single network
  std::size_t nodes;
  std::size_t observed;
  bool takes_input;
};

struct LinkPlan {
  std::string prefix;
  std::size_t earlier;  // blocks
  std::size_t later;
};

// Dale eq. 7.1 to 7.8.
struct Architecture {
  // Throws InputError if the parameters contradict each other.
  explicit Architecture(const squarc::Json& parameters);

  std::vector<BlockPlan> blocks;
  std::vector<LinkPlan> links;
  std::size_t nodes = 0;
  std::size_t observed = 0;
  bool layered = false;  // links run one way, and layers update in order. Otherwise they run both ways
};

std::vector<squarc::Gene> list_genes(const Architecture& architecture, const squarc::Json& parameters);

const char* complete_schema();

}  // namespace esn
