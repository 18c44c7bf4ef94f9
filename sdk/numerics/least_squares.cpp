#include "squarc/numerics/least_squares.hpp"

#include <algorithm>
#include <cmath>

#include "lapack.hpp"

namespace squarc {
namespace {

struct Bidiagonal {
  std::vector<double> diagonal;
  std::vector<double> above;  // ends with 0
};

// Minimises |B z - c|² + penalty |z|² by rotating the rows of √penalty I into B (Eldén 1977). z starts as c.
void solve_damped(Bidiagonal b, double penalty, std::span<double> z) {
  double spare = 0;  // the one entry that is left of the rows rotated so far
  double spare_target = 0;
  for (std::size_t row = 0; row < z.size(); ++row) {
    const double damping = std::sqrt(penalty + (spare * spare));
    const double damping_target = spare_target * spare / damping;
    const double pivot = std::sqrt((b.diagonal[row] * b.diagonal[row]) + (damping * damping));
    const double cosine = b.diagonal[row] / pivot;
    const double sine = damping / pivot;
    spare = -sine * b.above[row];
    spare_target = (cosine * damping_target) - (sine * z[row]);
    z[row] = ((cosine * z[row]) + (sine * damping_target)) / pivot;
    b.above[row] *= cosine / pivot;
  }
  for (std::size_t row = z.size() - 1; row > 0; --row) z[row - 1] -= b.above[row - 1] * z[row];
}

}  // namespace

void reduce_to_triangle(Matrix& columns) {
  const int height = narrow(columns.columns());
  const int width = narrow(columns.rows());
  if (height <= width) return;
  const int block = std::min(width, 32);
  std::vector<double> reflectors(block * columns.rows());
  std::vector<double> work(reflectors.size());
  int info = 0;
  LAPACK_dgeqrt(&height, &width, &block, columns.data(), &height, reflectors.data(), &block, work.data(), &info);
  const MatrixView factored = columns;
  columns.resize(factored.rows, factored.rows);
  for (std::size_t column = 0; column < factored.rows; ++column) {
    for (std::size_t entry = 0; entry < factored.rows; ++entry) {
      columns(column, entry) = entry <= column ? factored.row(column)[entry] : 0;
    }
  }
}

// With A = Q B Pᵀ, each penalty costs one pass over the bidiagonal B.
Matrix ridge_path(Matrix& columns, Matrix& targets, std::span<const double> penalties) {
  const int height = narrow(columns.columns());
  const int width = narrow(columns.rows());
  const std::size_t order = std::min(height, width);
  Matrix solutions(targets.rows() * penalties.size(), columns.rows());
  const int target_count = narrow(targets.rows());
  const int solution_count = narrow(solutions.rows());
  const int work_size = work_per_row * (height + width + solution_count);
  std::vector<double> work(work_size);
  Bidiagonal b{std::vector<double>(order), std::vector<double>(order)};
  std::vector<double> q_scales(order);
  std::vector<double> p_scales(order);
  int info = 0;
  LAPACK_dgebrd(&height, &width, columns.data(), &height, b.diagonal.data(), b.above.data(), q_scales.data(),
                p_scales.data(), work.data(), &work_size, &info);
  LAPACK_dormbr("Q", "L", "T", &height, &target_count, &width, columns.data(), &height, q_scales.data(), targets.data(),
                &height, work.data(), &work_size, &info);
  // A wide A gives a lower bidiagonal, which is an upper one in reverse order.
  const auto turn = [&](std::span<double> values) {
    if (height < width) std::ranges::reverse(values);
  };
  turn(b.diagonal);
  turn(std::span(b.above).first(order - 1));
  for (std::size_t index = 0; index < solutions.rows(); ++index) {
    const std::span<double> z = solutions.row(index).first(order);
    std::ranges::copy(targets.row(index / penalties.size()).first(order), z.begin());
    turn(z);
    solve_damped(b, penalties[index % penalties.size()], z);
    turn(z);
  }
  LAPACK_dormbr("P", "L", "N", &width, &solution_count, &height, columns.data(), &height, p_scales.data(),
                solutions.data(), &width, work.data(), &work_size, &info);
  return solutions;
}

Matrix least_norm_solutions(Matrix& columns, MatrixView targets, double cutoff) {
  const int height = narrow(columns.columns());
  const int width = narrow(columns.rows());
  const int count = narrow(targets.rows);
  const int longer = std::max(height, width);
  Matrix padded(targets.rows, longer);  // holds each b, then its w
  for (std::size_t row = 0; row < targets.rows; ++row) std::ranges::copy(targets.row(row), padded.row(row).begin());
  std::vector<double> values(longer);
  std::vector<double> work(1);
  std::vector<int> indices(1);
  const auto solve = [&](int work_size) {
    int rank = 0;
    int info = 0;
    LAPACK_dgelsd(&height, &width, &count, columns.data(), &height, padded.data(), &longer, values.data(), &cutoff,
                  &rank, work.data(), &work_size, indices.data(), &info);
    require_success(info, "the singular values did not converge");
  };
  solve(-1);  // asks for the sizes of the workspaces
  work.resize(static_cast<std::size_t>(work[0]));
  indices.resize(indices[0]);
  solve(narrow(work.size()));
  Matrix solutions(targets.rows, columns.rows());
  for (std::size_t row = 0; row < targets.rows; ++row) {
    std::ranges::copy(padded.row(row).first(width), solutions.row(row).begin());
  }
  return solutions;
}

RecursiveLeastSquares::RecursiveLeastSquares(std::size_t regressors, std::size_t targets, double penalty,
                                             double forgetting)
    : forgetting_(forgetting),
      root_(regressors, regressors),
      solutions_(targets, regressors),
      whitened_(regressors),
      gain_(regressors) {
  for (std::size_t index = 0; index < regressors; ++index) root_(index, index) = 1 / std::sqrt(penalty);
}

// Dale eq. 2.12 to 2.15 in Potter's square-root form, in which rounding cannot make SSᵀ indefinite.
void RecursiveLeastSquares::add(std::span<const double> x, std::span<const double> y) {
  const int order = narrow(x.size());
  cblas_dgemv(CblasRowMajor, CblasTrans, order, order, 1, root_.data(), order, x.data(), 1, 0, whitened_.data(), 1);
  const double divisor = forgetting_ + cblas_ddot(order, whitened_.data(), 1, whitened_.data(), 1);
  cblas_dgemv(CblasRowMajor, CblasNoTrans, order, order, 1 / divisor, root_.data(), order, whitened_.data(), 1, 0,
              gain_.data(), 1);
  for (std::size_t target = 0; target < y.size(); ++target) {
    double* const weights = solutions_.row(target).data();
    cblas_daxpy(order, y[target] - cblas_ddot(order, weights, 1, x.data(), 1), gain_.data(), 1, weights, 1);
  }
  cblas_dger(CblasRowMajor, order, order, -1 / (1 + std::sqrt(forgetting_ / divisor)), gain_.data(), 1,
             whitened_.data(), 1, root_.data(), order);
  if (forgetting_ < 1) cblas_dscal(order * order, 1 / std::sqrt(forgetting_), root_.data(), 1);
}

}  // namespace squarc
