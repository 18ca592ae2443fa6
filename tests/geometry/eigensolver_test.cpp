#include "geometry/eigensolver.hpp"

#include <hwy/targets.h>

#include "geometry/lanczos.hpp"
#include "geometry/meshes.hpp"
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
void expect_lowest_eigenpairs(const Mesh& mesh, Index count) {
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
Mesh starfish(int arms) {
  Mesh mesh;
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
  for (Index count = 1; count <= 228; count += count < 130 ? 1 : 7) {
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
  Mesh book = {{{0, 0, 0}, {0, 0, 1}}, {}};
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
  Mesh mesh = potato(3);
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
