// A = L D Lᵀ for small sparse positive definite matrices whose pattern stays while their values change. All that
// depends on the pattern is worked out once, into flat lists of operations.
#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace electrodes {

class SparseSystem {
 public:
  using Index = std::uint32_t;

  SparseSystem() = default;
  // `links` are the entries off the diagonal.
  SparseSystem(std::size_t size, std::span<const std::pair<Index, Index>> links);

  // The entries of A: first the diagonal, then the others at `slot`. `factorise` overwrites them.
  [[nodiscard]] std::span<double> values() { return values_; }
  [[nodiscard]] Index slot(Index row, Index column) const { return slots_[(row * size_) + column]; }

  void factorise();
  // Replaces b by A⁻¹b.
  void solve(std::span<double> b) const;

 private:
  struct Entry {  // of L
    Index row;
    Index column;
    Index slot;
    double value = 0;
  };
  struct Update {  // values[target] -= values[left] values[right] / pivot
    Index target;
    Index left;
    Index right;
  };
  struct Pivot {
    Index index;
    std::size_t updates_end;
  };

  void add_link(Index one, Index other, std::vector<std::vector<Index>>& neighbours);
  void eliminate(Index pivot, std::vector<std::vector<Index>>& neighbours);

  std::size_t size_ = 0;
  std::vector<Index> slots_;  // size by size; 0 where A and its factors have no entry
  std::vector<double> values_;
  std::vector<Pivot> pivots_;
  std::vector<Update> updates_;
  // Both hold L, in orders that keep one operation from waiting for the last.
  std::vector<Entry> by_column_;
  std::vector<Entry> by_row_backwards_;
};

}  // namespace electrodes
