#include "geometry/spectral/eigensolver.hpp"

#include <hwy/targets.h>

#include "geometry/spectral/lanczos.hpp"
#include "geometry/spectral/slicing.hpp"
#include "linalg/sparse/blocks.hpp"
#include "support/meshes.hpp"
#include "support/support.hpp"

namespace taskdict {
namespace {

/// All eigenvalues, by LAPACK alone.
std::vector<double> dense_eigenvalues(const Laplacian& laplacian) {
  const auto& [stiffness, areas] = laplacian;
  Matrix<double> matrix(stiffness.size(), stiffness.size());
  for (Index i = 0; i < stiffness.size(); ++i) {
    for (Index p = stiffness.starts[i]; p < stiffness.starts[i + 1]; ++p) {
      const int j = stiffness.columns[p];
      matrix(i, j) = stiffness.values[p] / std::sqrt(areas[i] * areas[j]);
    }
  }
  return dense_eigenpairs(std::move(matrix)).values;
}

/// The largest difference from the first of `all`, relative to 1 + λ.
double worst_eigenvalue(const std::vector<double>& values, const std::vector<double>& all) {
  double worst = 0;
  for (Index i = 0; i < std::ssize(values); ++i) {
    const double error = std::abs(values[i] - all[i]) / (1 + all[i]);
    if (!(error <= worst)) worst = error;
  }
  return worst;
}

/// Checks the values against LAPACK's, and that ΦᵀMΦ = I and ΦᵀLΦ = Λ.
void expect_lowest_eigenpairs(const TriangleMesh& mesh, Index count) {
  const Laplacian laplacian = cotangent_laplacian(mesh);
  const auto& [stiffness, areas] = laplacian;
  const auto [values, vectors] = lowest_eigenpairs(laplacian, count);
  count = std::min(count, stiffness.size());
  ASSERT_EQ(std::ssize(values), count);
  EXPECT_LT(worst_eigenvalue(values, dense_eigenvalues(laplacian)), 1e-9);

  Matrix<double> mass(count, count), energy(count, count);
  Matrix<double> identity(count, count), expected_energy(count, count);
  for (Index a = 0; a < count; ++a) {
    identity(a, a) = 1;
    expected_energy(a, a) = values[a];
    for (Index i = 0; i < stiffness.size(); ++i) {
      double image = 0;
      for (Index p = stiffness.starts[i]; p < stiffness.starts[i + 1]; ++p) {
        image += stiffness.values[p] * vectors(a, stiffness.columns[p]);
      }
      for (Index b = 0; b < count; ++b) {
        mass(a, b) += vectors(a, i) * areas[i] * vectors(b, i);
        energy(a, b) += image * vectors(b, i);
      }
    }
  }
  EXPECT_LT(relative_error(mass, identity), 1e-6);
  EXPECT_LT(relative_error(energy, expected_energy), 1e-6);
}

/// Equal strips round one shared vertex. Most eigenvalues come `arms` − 1 or `arms` times.
TriangleMesh starfish(int arms) {
  TriangleMesh mesh;
  for (int arm = 0; arm < arms; ++arm) add_part(mesh, sheet(9, 2), 1, {0, 0, 0});
  for (Triangle& corners : mesh.triangles) {
    for (int& vertex : corners) vertex = vertex % 30 == 0 ? 0 : vertex - vertex / 30;
  }
  std::erase(mesh.vertices, Point{0, 0, 0});
  mesh.vertices.insert(mesh.vertices.begin(), {0, 0, 0});
  return mesh;
}

TEST(Eigensolver, FineSphereHasTheSphericalHarmonics) {
  const Eigenpairs pairs = lowest_eigenpairs(cotangent_laplacian(icosphere(4)), 16);
  for (int l = 0; l <= 3; ++l) {
    for (int i = l * l; i < (l + 1) * (l + 1); ++i) {
      EXPECT_NEAR(pairs.values[i], l * (l + 1), 0.02 * l * (l + 1));
    }
  }
}

TEST(Eigensolver, SphereLosesNoRepeatedEigenvalueAtAnyCount) {
  const Laplacian laplacian = cotangent_laplacian(icosphere(3));
  const std::vector<double> all = dense_eigenvalues(laplacian);
  // Every count while one slice serves, and then 13 apart, which ends at many places in an
  // eigenspace.
  for (Index count = 1; count <= 228; count += count < 59 ? 1 : 13) {
    const std::vector<double> values = lowest_eigenpairs(laplacian, count).values;
    ASSERT_EQ(std::ssize(values), count);
    EXPECT_LT(worst_eigenvalue(values, all), 1e-9) << count << " eigenpairs";
  }
}

TEST(Eigensolver, FindsEigenvaluesRepeatedFarMoreOftenThanABlockIsWide) {
  expect_lowest_eigenpairs(starfish(20), 100);
  expect_lowest_eigenpairs(starfish(40), 10);
  expect_lowest_eigenpairs(starfish(40), 200);
}

TEST(Eigensolver, FindsAnEigenvalueThatFillsNearlyTheWholeSpace) {
  TriangleMesh book = {{{0, 0, 0}, {0, 0, 1}}, {}};
  for (int page = 0; page < 400; ++page) {
    book.vertices.push_back({std::cos(page), std::sin(page), 0.5});
    book.triangles.push_back({0, 1, page + 2});
  }
  expect_lowest_eigenpairs(book, 20);
}

TEST(Eigensolver, SolvesSymmetricOpenAndThinSurfaces) {
  expect_lowest_eigenpairs(icosphere(3), 200);
  expect_lowest_eigenpairs(sheet(24, 24), 150);
  expect_lowest_eigenpairs(sheet(400, 1), 120);
}

TEST(Eigensolver, SmallMeshGivesAllThatItHas) {
  expect_lowest_eigenpairs(potato(1), 200);
  expect_lowest_eigenpairs(sheet(1, 1), 200);
}

TEST(Eigensolver, EachComponentHasAnExactZero) {
  TriangleMesh mesh = potato(3);
  add_part(mesh, icosphere(1), 1, {5, 0, 0});
  add_part(mesh, sheet(3, 3), 1, {0, 5, 0});
  expect_lowest_eigenpairs(mesh, 50);
  EXPECT_THAT(lowest_eigenpairs(cotangent_laplacian(mesh), 4).values,
              testing::ElementsAre(0, 0, 0, testing::Gt(0.1)));
}

TEST(Eigensolver, EveryInstructionSetIsRight) {
  const Laplacian laplacian = cotangent_laplacian(potato(3));
  const std::vector<double> all = dense_eigenvalues(laplacian);
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    EXPECT_LT(worst_eigenvalue(lowest_eigenpairs(laplacian, 70).values, all), 1e-9)
        << hwy::TargetName(target);
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(Eigensolver, FactorsSolveWhateverIsLeftForTheLastPanel) {
  for (const int width : {8, 9, 10, 11}) {
    const SparseMatrix matrix = cotangent_laplacian(sheet(width, 6)).stiffness;
    const FactorPattern pattern = factor_pattern(matrix);
    const ShiftedFactors factors(matrix, pattern, 0.77);
    std::vector<BlockRow> x(factors.length(), {{1, 1, 1, 1}});
    Random random(width);
    Matrix<double> expected(factors.length(), block_width);
    for (double& entry : expected.values().first(matrix.size() * block_width)) {
      entry = random.normal();
    }
    for (Index i = 0; i < matrix.size(); ++i) {
      for (Index k = 0; k < block_width; ++k) {
        x[i][k] = -factors.shift() * expected(i, k);
        for (Index p = matrix.starts[i]; p < matrix.starts[i + 1]; ++p) {
          x[i][k] += matrix.values[p] * expected(matrix.columns[p], k);
        }
      }
    }
    factors.solve(x);
    Matrix<double> solved(factors.length(), block_width);
    for (Index i = 0; i < solved.rows(); ++i) std::ranges::copy(x[i], solved.row(i).begin());
    EXPECT_LT(relative_error(solved, expected), 1e-10) << matrix.size() << " rows";
  }
}

TEST(Eigensolver, BasisStaysOrthonormalEvenWithTheShiftBesideAnEigenvalue) {
  Laplacian laplacian = cotangent_laplacian(potato(3));
  std::ranges::fill(laplacian.areas, 1);
  const std::vector<double> all = dense_eigenvalues(laplacian);
  const FactorPattern pattern = factor_pattern(laplacian.stiffness);
  for (const double share : {0.5, 1e-3, 1e-6}) {
    const ShiftedFactors factors(laplacian.stiffness, pattern, std::lerp(all[60], all[61], share));
    Random random(1);
    KrylovBasis basis(factors, {}, 40, random);
    while (basis.steps() < 40) basis.extend();
    const std::vector<Square> gram = project(basis.blocks(), basis.blocks());
    double worst = 0;
    for (Index i = 0; i < std::ssize(gram); ++i) {
      const Square expected = i / 41 == i % 41 ? unit_square : Square{};
      for (Index k = 0; k < 16; ++k) {
        worst = std::max(worst, std::abs(gram[i][k / 4][k % 4] - expected[k / 4][k % 4]));
      }
    }
    EXPECT_LT(worst, 1e-8) << share;
  }
}

TEST(Eigensolver, CutsRecoverFromAFarWrongSpacing) {
  Laplacian laplacian = cotangent_laplacian(potato(3));
  std::ranges::fill(laplacian.areas, 1);
  const std::vector<double> all = dense_eigenvalues(laplacian);
  const FactorPattern pattern = factor_pattern(laplacian.stiffness);
  for (const double factor : {1e-4, 1.0, 1e4}) {
    const auto cuts = cut_spectrum(laplacian.stiffness, pattern, 200, factor * all[200] / 200, 0);
    EXPECT_GE(cuts.back().below, 200);
    for (Index i = 1; i < std::ssize(cuts); ++i) {
      EXPECT_EQ(cuts[i].below, std::ranges::lower_bound(all, cuts[i].at) - all.begin());
      EXPECT_LE(cuts[i].below - cuts[i - 1].below, 100) << factor;
    }
  }
}

TEST(Eigensolver, InertiaCountsAndAWrongCountIsNoticed) {
  Laplacian laplacian = cotangent_laplacian(potato(3));
  std::ranges::fill(laplacian.areas, 1);
  const std::vector<double> all = dense_eigenvalues(laplacian);
  const FactorPattern pattern = factor_pattern(laplacian.stiffness);
  const ShiftedFactors factors(laplacian.stiffness, pattern, (all[9] + all[10]) / 2);
  EXPECT_EQ(factors.eigenvalues_below_shift(), 10);

  const double radius = factors.shift() + 0.01 * all[1];
  const Index count =
      std::ranges::count_if(all, [&](double value) { return value < factors.shift() + radius; });
  EXPECT_TRUE(eigenpairs_near_shift(factors, radius, count, Random(1)));
  EXPECT_FALSE(eigenpairs_near_shift(factors, radius, count + 1, Random(1)));
  EXPECT_FALSE(eigenpairs_near_shift(factors, radius, count - 1, Random(1)));
}

}  // namespace
}  // namespace taskdict
