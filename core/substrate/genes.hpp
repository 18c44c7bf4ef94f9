#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/pipeline/place.hpp"
#include "squarc/genome.hpp"
#include "squarc/json.hpp"

namespace squarc {

// A substrate's genes, split into those that its parameters fix and those left to the search.
class GeneBinding {
 public:
  GeneBinding() = default;
  // `genes` is the list in the substrate's description.
  GeneBinding(const Json& genes, const Json& parameters, const Place& place);

  [[nodiscard]] const GenomeLayout& layout() const { return layout_; }
  // Every gene in the substrate's order, with the fixed ones filled in.
  [[nodiscard]] const std::vector<double>& fixed_values() const { return values_; }
  // Fills in the searched genes of a copy of those. Throws if the genome does not fit the layout and its bounds.
  void express(const Genome& genome, std::span<double> values) const;

 private:
  void bind(GeneBlock block, const Json* parameter, const Place& place);

  GenomeLayout layout_;
  std::vector<std::size_t> positions_;  // of each block of the layout, in values_
  std::vector<double> values_;
};

// A component with the genome's values as its parameters.
Json with_genes_fixed(Json component, const GenomeLayout& layout, const Genome& genome);

}  // namespace squarc
