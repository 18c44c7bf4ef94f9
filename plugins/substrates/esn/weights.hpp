// A weight matrix in the form that the kernel multiplies fastest.
#pragma once

#include <hwy/aligned_allocator.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <variant>
#include <vector>

#include "squarc/matrix.hpp"

namespace esn {

// Rows whose sums fit in registers together, stored column by column.
struct Panel {
  static constexpr std::size_t most_vectors = 12;  // of the 16 registers of AVX2

  std::size_t first_row;
  std::size_t vectors;
};

template <class Stored>
struct DenseWeights {
  std::vector<Panel> panels;
  std::size_t columns = 0;
  hwy::AlignedFreeUniquePtr<Stored[]> values;  // NOLINT(modernize-avoid-c-arrays): Highway's owner of an array
};

// Slices of a few rows, padded with zeros to the longest, so that their sums run side by side.
struct SparseWeights {
  static constexpr std::size_t slice_rows = 4;

  struct Entry {
    std::array<double, slice_rows> weight;
    std::array<std::uint32_t, slice_rows> column;
  };
  std::vector<Entry> entries;
  std::vector<std::size_t> slice_ends;
};

// Floats halve the memory traffic. They are used only when they hold every weight exactly.
using Weights = std::variant<DenseWeights<float>, DenseWeights<double>, SparseWeights>;

// The length of a vector of `count` values that the kernel reads or writes.
std::size_t padded(std::size_t count);

Weights pack(squarc::MatrixView matrix);

}  // namespace esn
