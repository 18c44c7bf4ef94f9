// Solvers of A w ≈ b that never form AᵀA, whose rounding would hide singular values below 1e-7 of the largest.
// As LAPACK is column-major, each row of a Matrix here is one column of A, one b or one w.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "squarc/matrix.hpp"

namespace squarc {

// Replaces A by the R of A = QR. Its columns have the same inner products, and no more entries than there are columns.
void reduce_to_triangle(Matrix& columns);

// The w that minimises |A w - b|² + penalty |w|², for each b and, within that, each penalty above 0. Destroys A and b.
Matrix ridge_path(Matrix& columns, Matrix& targets, std::span<const double> penalties);

// A⁺b for each b. Singular values up to `cutoff` times the largest count as 0. Destroys A.
Matrix least_norm_solutions(Matrix& columns, MatrixView targets, double cutoff);

// After n rows, each w minimises Σ forgetting^(n-t) (x(t)·w - y(t))² + forgetting^n penalty |w|².
class RecursiveLeastSquares {
 public:
  RecursiveLeastSquares(std::size_t regressors, std::size_t targets, double penalty, double forgetting);

  void add(std::span<const double> x, std::span<const double> y);
  [[nodiscard]] MatrixView solutions() const { return solutions_; }

 private:
  double forgetting_;
  Matrix root_;  // S, where SSᵀ is the inverse correlation matrix
  Matrix solutions_;
  std::vector<double> whitened_;
  std::vector<double> gain_;
};

}  // namespace squarc
