#include "geometry/spectral/laplacian.hpp"

#include <numeric>

#include "geometry/mesh/slivers.hpp"
#include "geometry/mesh/vector3.hpp"
#include "support/meshes.hpp"
#include "support/support.hpp"

namespace taskdict {
namespace {

Matrix<double> as_dense(const SparseMatrix& matrix) {
  Matrix<double> dense(matrix.size(), matrix.size());
  for (Index i = 0; i < matrix.size(); ++i) {
    for (Index p = matrix.starts[i]; p < matrix.starts[i + 1]; ++p) {
      dense(i, matrix.columns[p]) = matrix.values[p];
    }
  }
  return dense;
}

/// Σ xᵀLx over the three coordinates x.
double coordinate_energy(const TriangleMesh& mesh) {
  const Matrix<double> stiffness = as_dense(cotangent_laplacian(mesh).stiffness);
  double energy = 0;
  for (Index i = 0; i < stiffness.rows(); ++i) {
    for (Index j = 0; j < stiffness.cols(); ++j) {
      energy += stiffness(i, j) * dot(mesh.vertices[i], mesh.vertices[j]);
    }
  }
  return energy;
}

TEST(Laplacian, RightTriangleByPencil) {
  const Laplacian laplacian = cotangent_laplacian({{{0, 0, 0}, {2, 0, 0}, {0, 1, 0}}, {{0, 1, 2}}});
  const Matrix<double> expected(3, 3, {1.25, -0.25, -1, -0.25, 0.25, 0, -1, 0, 1});
  EXPECT_LT(relative_error(as_dense(laplacian.stiffness), expected), 1e-14);
  EXPECT_THAT(laplacian.areas, testing::Each(testing::DoubleNear(1.0 / 3, 1e-14)));
}

TEST(Laplacian, EnergyOfTheCoordinatesIsTwiceTheArea) {
  const TriangleMesh mesh = potato(2);
  const std::vector<double> areas = cotangent_laplacian(mesh).areas;
  EXPECT_NEAR(coordinate_energy(mesh), 2 * std::reduce(areas.begin(), areas.end()), 1e-10);
}

TEST(Laplacian, SliversAreThickenedButAddNextToNothing) {
  TriangleMesh mesh = sheet(4, 4);
  EXPECT_EQ(count_slivers(mesh), 0);
  mesh.vertices[6] = mesh.vertices[7];  // Two needles.
  mesh.triangles.push_back({0, 1, 2});  // A cap along the boundary.
  EXPECT_EQ(count_slivers(mesh), 3);
  EXPECT_NEAR(coordinate_energy(mesh), 2 * 16, 0.01);
}

}  // namespace
}  // namespace taskdict
