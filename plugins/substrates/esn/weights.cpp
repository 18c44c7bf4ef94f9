#include "weights.hpp"

#include <algorithm>
#include <new>

#include "kernel.hpp"

namespace esn {
namespace {

// A sparse entry costs about as much as two vectors of dense ones.
bool sparse_is_faster(std::size_t nonzeros, std::size_t size) { return nonzeros * 2 * lanes() < size; }

template <class Stored>
DenseWeights<Stored> pack_dense(squarc::MatrixView matrix) {
  const std::size_t width = lanes();
  const std::size_t vectors = (matrix.rows + width - 1) / width;
  const std::size_t panels = (vectors + Panel::most_vectors - 1) / Panel::most_vectors;
  DenseWeights<Stored> dense{{}, matrix.columns, hwy::AllocateAligned<Stored>(vectors * width * matrix.columns)};
  if (!dense.values) throw std::bad_alloc();
  Stored* next = dense.values.get();
  for (std::size_t index = 0; index < panels; ++index) {
    // Even heights: a thin panel would wait on the latency of its few sums.
    const std::size_t first = index * vectors / panels;
    const Panel panel{first * width, ((index + 1) * vectors / panels) - first};
    dense.panels.push_back(panel);
    const std::size_t height = panel.vectors * width;
    const std::size_t filled = std::min(height, matrix.rows - panel.first_row);
    for (std::size_t column = 0; column < matrix.columns; ++column, next += height) {
      for (std::size_t row = 0; row < filled; ++row) {
        next[row] = static_cast<Stored>(matrix.row(panel.first_row + row)[column]);
      }
      std::fill(next + filled, next + height, 0);
    }
  }
  return dense;
}

SparseWeights pack_sparse(squarc::MatrixView matrix) {
  SparseWeights sparse;
  for (std::size_t first = 0; first < matrix.rows; first += SparseWeights::slice_rows) {
    const std::size_t start = sparse.entries.size();
    for (std::size_t row = 0; row < std::min(SparseWeights::slice_rows, matrix.rows - first); ++row) {
      std::size_t next = start;
      for (std::uint32_t column = 0; column < matrix.columns; ++column) {
        const double weight = matrix.row(first + row)[column];
        if (weight == 0) continue;
        if (next == sparse.entries.size()) sparse.entries.emplace_back();
        sparse.entries[next].weight[row] = weight;
        sparse.entries[next++].column[row] = column;
      }
    }
    sparse.slice_ends.push_back(sparse.entries.size());
  }
  return sparse;
}

}  // namespace

std::size_t padded(std::size_t count) {
  const std::size_t unit = std::max(lanes(), SparseWeights::slice_rows);
  return (count + unit - 1) / unit * unit;
}

Weights pack(squarc::MatrixView matrix) {
  const auto values = matrix.values();
  if (sparse_is_faster(values.size() - std::ranges::count(values, 0.0), values.size())) return pack_sparse(matrix);
  if (std::ranges::all_of(values, [](double weight) { return static_cast<float>(weight) == weight; })) {
    return pack_dense<float>(matrix);
  }
  return pack_dense<double>(matrix);
}

}  // namespace esn
