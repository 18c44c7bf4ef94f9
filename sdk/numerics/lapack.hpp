// What the callers of BLAS and LAPACK share.
#pragma once

#include <cblas.h>
#include <lapack.h>

#include <cstddef>

#include "squarc/errors.hpp"

namespace squarc {

inline constexpr int work_per_row = 64;  // above LAPACK's block size

inline int narrow(std::size_t size) { return static_cast<int>(size); }

inline void require_success(int info, const char* problem) {
  if (info != 0) throw CandidateFailure(problem);
}

}  // namespace squarc
