// Measuring one candidate, as a job for an executor.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/pipeline/pipeline.hpp"
#include "core/study/record.hpp"
#include "squarc/executor.hpp"

namespace squarc {

Bytes candidate_request(const Pipeline& pipeline, std::size_t substrate, std::size_t run, std::size_t evaluation,
                        const Genome& genome);

// Opens substrates as their first candidates arrive.
Handler candidate_handler(const Pipeline& pipeline);

Outcome candidate_outcome(const Bytes& result);

}  // namespace squarc
