#include "sparse.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

namespace electrodes {

SparseSystem::SparseSystem(std::size_t size, std::span<const std::pair<Index, Index>> links)
    : size_(size), slots_(size * size), values_(size) {
  std::vector<std::vector<Index>> neighbours(size);
  std::vector<Index> left(size);
  std::iota(left.begin(), left.end(), 0U);
  for (const Index index : left) slots_[(index * size) + index] = index;
  for (const auto& [one, other] : links) add_link(one, other, neighbours);

  std::vector<std::size_t> turns(size);
  while (!left.empty()) {  // least degree first, which keeps L sparse
    const auto next = std::ranges::min_element(left, {}, [&](Index index) { return neighbours[index].size(); });
    turns[*next] = pivots_.size();
    eliminate(*next, neighbours);
    left.erase(next);
  }
  by_row_backwards_ = by_column_;
  std::ranges::sort(by_row_backwards_, std::greater<>(),
                    [&](const Entry& entry) { return std::pair(turns[entry.row], turns[entry.column]); });
}

void SparseSystem::add_link(Index one, Index other, std::vector<std::vector<Index>>& neighbours) {
  if (one == other || slot(one, other) != 0) return;
  slots_[(one * size_) + other] = slots_[(other * size_) + one] = static_cast<Index>(values_.size());
  values_.push_back(0);
  neighbours[one].push_back(other);
  neighbours[other].push_back(one);
}

void SparseSystem::eliminate(Index pivot, std::vector<std::vector<Index>>& neighbours) {
  const std::vector<Index> rows = std::move(neighbours[pivot]);
  for (const Index row : rows) {
    std::erase(neighbours[row], pivot);
    by_column_.push_back({row, pivot, slot(row, pivot)});
    for (const Index column : rows) {
      if (column > row) continue;
      add_link(row, column, neighbours);
      updates_.push_back({slot(row, column), slot(row, pivot), slot(column, pivot)});
    }
  }
  pivots_.push_back({pivot, updates_.size()});
}

// Leaves 1/D on the diagonal.
void SparseSystem::factorise() {
  std::size_t next = 0;
  for (const Pivot& pivot : pivots_) {
    const double inverse = values_[pivot.index] = 1 / values_[pivot.index];
    for (; next < pivot.updates_end; ++next) {
      const Update update = updates_[next];
      values_[update.target] -= values_[update.left] * values_[update.right] * inverse;
    }
  }
  for (auto* entries : {&by_column_, &by_row_backwards_}) {
    for (Entry& entry : *entries) entry.value = values_[entry.slot] * values_[entry.column];
  }
}

void SparseSystem::solve(std::span<double> b) const {
  for (const Entry& entry : by_column_) b[entry.row] -= entry.value * b[entry.column];
  for (std::size_t index = 0; index < size_; ++index) b[index] *= values_[index];
  for (const Entry& entry : by_row_backwards_) b[entry.column] -= entry.value * b[entry.row];
}

}  // namespace electrodes
