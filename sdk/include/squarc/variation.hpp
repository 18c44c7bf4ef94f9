// Making and changing genomes by gene type, for searches.
#pragma once

#include "squarc/genome.hpp"
#include "squarc/random.hpp"

namespace squarc {

// Every gene uniform on its range; log genes uniform in the logarithm.
Genome random_genome(const GenomeLayout& layout, Random& random);

// Draws each gene afresh with probability `rate`.
void redraw_genes(Genome& genome, const GenomeLayout& layout, double rate, Random& random);

// Each gene comes from `donor` with probability `rate`, otherwise from `host`.
Genome infect(const Genome& host, const Genome& donor, double rate, Random& random);

}  // namespace squarc
