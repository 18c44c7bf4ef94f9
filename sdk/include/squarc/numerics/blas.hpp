// The BLAS and LAPACK calls that plugins share, on row-major matrices. Each runs on the calling thread.
#pragma once

#include <cstddef>
#include <vector>

#include "squarc/matrix.hpp"

namespace squarc {

// Such as "OpenBLAS Zen", for About::platform.
const char* blas_platform();

// product = a b. The rows of b and of the product may lie further apart than their length.
void multiply(MatrixView a, const double* b, std::size_t b_stride, std::size_t columns, double* product,
              std::size_t product_stride);

// The upper triangle of xᵀx. The rest of `gram` is unspecified.
void gram_matrix(MatrixView x, Matrix& gram);

// Descending. Reads and destroys the upper triangle.
std::vector<double> symmetric_eigenvalues(Matrix& symmetric);

// Descending.
std::vector<double> singular_values(MatrixView x);

// The largest modulus of an eigenvalue. Destroys the matrix.
double spectral_radius(Matrix& square);

// right = positive⁻¹ right. Reads and destroys the upper triangle. Throws CandidateFailure if it is singular.
void solve_positive(Matrix& positive, Matrix& right);

// wᵀ S w for each column w, from the upper triangle of S, which is destroyed.
std::vector<double> quadratic_forms(Matrix& symmetric, MatrixView columns, Matrix& workspace);

}  // namespace squarc
