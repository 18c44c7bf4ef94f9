// The fast numerics against plain loops, and against matrices whose singular values are known.
#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "squarc/errors.hpp"
#include "squarc/numerics/blas.hpp"
#include "squarc/numerics/kernels.hpp"
#include "squarc/numerics/lagged_products.hpp"
#include "squarc/numerics/rank.hpp"
#include "squarc/random.hpp"

namespace squarc {
namespace {

template <class Entry>
Matrix tabulate(std::size_t rows, std::size_t columns, const Entry& entry) {
  Matrix matrix(rows, columns);
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t column = 0; column < columns; ++column) matrix(row, column) = entry(row, column);
  }
  return matrix;
}

Matrix random_matrix(std::size_t rows, std::size_t columns, Random& random) {
  return tabulate(rows, columns, [&](std::size_t, std::size_t) { return random.uniform(-1, 1); });
}

Matrix times(MatrixView a, MatrixView b) {
  return tabulate(a.rows, b.columns, [&](std::size_t row, std::size_t column) {
    double sum = 0;
    for (std::size_t inner = 0; inner < a.columns; ++inner) sum += a.row(row)[inner] * b.row(inner)[column];
    return sum;
  });
}

Matrix transposed(MatrixView x) {
  return tabulate(x.columns, x.rows, [&](std::size_t down, std::size_t across) { return x.row(across)[down]; });
}

// A Householder reflection, which is orthogonal.
Matrix reflection(std::size_t order, Random& random) {
  Matrix normal = random_matrix(order, 1, random);
  const double square = times(transposed(normal), normal)(0, 0);
  return tabulate(order, order, [&](std::size_t row, std::size_t column) {
    return (row == column ? 1 : 0) - (2 * normal(row, 0) * normal(column, 0) / square);
  });
}

Matrix with_singular_values(const std::vector<double>& values, std::size_t rows, std::size_t columns, Random& random) {
  Matrix diagonal(rows, columns);
  for (std::size_t index = 0; index < values.size(); ++index) diagonal(index, index) = values[index];
  const Matrix left = reflection(rows, random);
  return times(times(left, diagonal), reflection(columns, random));
}

testing::AssertionResult near(MatrixView found, MatrixView expected, double tolerance) {
  if (found.rows != expected.rows || found.columns != expected.columns) {
    return testing::AssertionFailure() << "the shape is " << found.rows << " by " << found.columns;
  }
  for (std::size_t index = 0; index < found.values().size(); ++index) {
    if (std::abs(found.data[index] - expected.data[index]) <= tolerance) continue;
    return testing::AssertionFailure() << "entry " << index << " of " << found.rows << " by " << found.columns << " is "
                                       << found.data[index] << ", not " << expected.data[index];
  }
  return testing::AssertionSuccess();
}

MatrixView as_row(const std::vector<double>& values) { return {values.data(), 1, values.size()}; }

std::size_t plain_rank(const std::vector<double>& values, const RankRule& rule) {
  if (rule.count == RankRule::Count::share_of_largest) {
    return std::ranges::count_if(values, [&](double value) { return value > rule.share * values.front(); });
  }
  std::vector<double> sums(values.size());
  std::partial_sum(values.begin(), values.end(), sums.begin());
  return 1 + std::ranges::count_if(sums, [&](double sum) { return sum < rule.share * sums.back(); });
}

TEST(EffectiveRank, AgreesWithAPlainSvdAtAnyShapeAndScale) {
  Random random(1);
  for (const RankRule rule :
       {RankRule{}, RankRule{.share = 1 - 1e-9}, RankRule{RankRule::Count::share_of_largest, 1e-6},
        RankRule{RankRule::Count::share_of_largest, 1e-11}}) {
    EffectiveRank rank(rule);
    for (int trial = 0; trial < 200; ++trial) {
      const std::size_t rows = 1 + random.below(60);
      const std::size_t columns = 1 + random.below(30);
      const double scale = std::pow(10, trial % 2 == 0 ? 0 : random.uniform(-250, 250));
      const double decades = random.uniform(0, 20);
      std::vector<double> values(std::min(rows, columns));
      for (double& value : values) value = scale * std::pow(10, -decades * random.uniform());
      std::ranges::sort(values, std::greater<>());
      const Matrix states = with_singular_values(values, rows, columns, random);
      ASSERT_TRUE(near(as_row(singular_values(states)), as_row(values), 1e-13 * values.front()));
      ASSERT_EQ(rank(states), plain_rank(values, rule)) << "share " << rule.share << ", trial " << trial;
    }
  }
}

// The eigenvalues of xᵀx cannot tell these two apart: rounding gives each of the 38 zeros up to 1e-8.
TEST(EffectiveRank, IsRightOnEitherSideOfTheShare) {
  Random random(2);
  EXPECT_EQ(EffectiveRank()(with_singular_values({0.99 + 1e-11, 0.01 - 1e-11}, 100, 40, random)), 1);
  EXPECT_EQ(EffectiveRank()(with_singular_values({0.99 - 1e-11, 0.01 + 1e-11}, 100, 40, random)), 2);
}

TEST(EffectiveRank, OfZerosIsZero) {
  const Matrix zeros(20, 5);
  EXPECT_EQ(EffectiveRank()(zeros), 0);
  EXPECT_EQ(EffectiveRank()(zeros, zeros), 0);
}

TEST(EffectiveRank, CountsOnlyWhatStandsAboveTheNoise) {
  Random random(3);
  Matrix signal = with_singular_values({4, 3, 2, 1}, 30, 8, random);
  for (const auto& [largest_noise, expected] : {std::pair{0.0, 4}, {0.66, 4}, {0.67, 3}, {1.9, 2}, {2.7, 0}}) {
    Matrix noise = with_singular_values({largest_noise, largest_noise / 2}, 30, 8, random);
    const auto response = [&](double sign) {
      return tabulate(30, 8, [&](auto row, auto column) { return signal(row, column) + (sign * noise(row, column)); });
    };
    EXPECT_EQ(EffectiveRank()(response(1), response(-1)), expected) << largest_noise;
  }
}

TEST(Blas, SpectralRadiusSeesComplexEigenvalues) {
  Matrix rotation(2, 2);  // 0.3 ± 0.4i
  std::ranges::copy(std::array{0.3, -0.4, 0.4, 0.3}, rotation.data());
  EXPECT_NEAR(spectral_radius(rotation), 0.5, 1e-15);
}

TEST(Blas, SolvesTheNormalEquations) {
  Random random(4);
  const Matrix x = random_matrix(40, 7, random);
  const Matrix weights = random_matrix(7, 3, random);
  Matrix solution = times(transposed(x), times(x, weights));
  Matrix gram;
  gram_matrix(x, gram);
  solve_positive(gram, solution);
  EXPECT_TRUE(near(solution, weights, 1e-12));
  Matrix singular(7, 7);
  EXPECT_THROW(solve_positive(singular, solution), CandidateFailure);
}

// Runs once for each instruction set that was compiled and that this CPU has.
class Kernels : public testing::TestWithParam<std::int64_t> {
 protected:
  void SetUp() override { hwy::SetSupportedTargetsForTest(GetParam()); }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }

  static constexpr std::size_t widest = 70;  // every remainder after strips of 3 vectors of 8
  Random random{5};
};

INSTANTIATE_TEST_SUITE_P(Targets, Kernels, testing::ValuesIn(hwy::SupportedAndGeneratedTargets()),
                         [](const auto& target) { return std::string(hwy::TargetName(target.param)); });

TEST_P(Kernels, MultiplyAndLeaveTheGapsBetweenRowsAlone) {
  for (std::size_t columns = 1; columns <= widest; ++columns) {
    const std::size_t rows = 4 * (1 + random.below(3));
    const Matrix a = random_matrix(rows, 1 + random.below(9), random);
    Matrix b = random_matrix(a.columns(), columns + 3, random);
    Matrix product(rows, columns + 2);
    multiply_small(a, {b.data(), b.columns()}, {product.data(), product.columns()}, columns);
    Matrix whole = times(a, b);
    const auto expected = [&](std::size_t row, std::size_t column) {
      return column < columns ? whole(row, column) : 0;
    };
    ASSERT_TRUE(near(product, tabulate(rows, columns + 2, expected), 1e-14));
  }
}

TEST_P(Kernels, SummariseAndCentreColumns) {
  for (std::size_t columns = 1; columns <= widest; ++columns) {
    const std::size_t rows = 1 + random.below(50);
    Matrix x = random_matrix(rows, columns, random);
    std::vector<double> means(columns);
    std::vector<double> peaks(columns);
    for (std::size_t row = 0; row < rows; ++row) {
      x(row, columns / 2) = -0.1;
      for (std::size_t column = 0; column < columns; ++column) {
        means[column] += x(row, column) / static_cast<double>(rows);
        peaks[column] = std::max(peaks[column], std::abs(x(row, column)));
      }
    }
    const ColumnSummary summary = summarise_columns(x);
    ASSERT_TRUE(near(as_row(summary.means), as_row(means), 1e-14));
    ASSERT_EQ(summary.means[columns / 2], -0.1);
    ASSERT_EQ(summary.peaks, peaks);

    Matrix centred;
    centre_columns(x, means, peaks, centred);
    const auto expected = [&](auto row, auto column) { return (x(row, column) - means[column]) * peaks[column]; };
    ASSERT_TRUE(near(centred, tabulate(rows, columns, expected), 0));
  }
}

TEST_P(Kernels, LaggedProductsEqualTheDirectSum) {
  Matrix products;
  Matrix workspace;  // kept, as a metric keeps it
  for (const std::size_t most : {3, 20, 100, 600}) {
    for (int trial = 0; trial < 12; ++trial) {
      const std::size_t rows = 1 + random.below(2 * most);
      const std::size_t delays = 1 + random.below(most);
      const std::size_t first = delays + random.below(3);
      Matrix signal = random_matrix(first + rows + random.below(3), 1, random);
      const Matrix states = random_matrix(rows, 1 + random.below(30), random);
      LaggedProducts(signal.values(), first, rows, delays).apply(states, products, workspace);
      const Matrix delayed = tabulate(delays, rows, [&](auto k, auto t) { return signal(first + t - 1 - k, 0); });
      ASSERT_TRUE(near(products, times(delayed, states), 1e-11)) << rows << " rows";
    }
  }
}

}  // namespace
}  // namespace squarc
