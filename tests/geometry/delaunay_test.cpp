// The intrinsic Delaunay Laplacian, against pencil, brute force and known spectra.
#include <rapidcheck/gtest.h>

#include <numbers>
#include <numeric>

#include "geometry/mesh/slivers.hpp"
#include "geometry/mesh/surface.hpp"
#include "geometry/mesh/vector3.hpp"
#include "geometry/spectral/laplacian.hpp"
#include "support/meshes.hpp"
#include "support/support.hpp"

namespace taskdict {
namespace {

/// Of the edges, with zeros on the diagonal.
Matrix<double> edge_weights(const Laplacian& laplacian) {
  const SparseMatrix& matrix = laplacian.stiffness;
  Matrix<double> weights(matrix.size(), matrix.size());
  for (Index i = 0; i < matrix.size(); ++i) {
    for (Index p = matrix.starts[i]; p < matrix.starts[i + 1]; ++p) {
      if (matrix.columns[p] != i) weights(i, matrix.columns[p]) = -matrix.values[p];
    }
  }
  return weights;
}

double least_weight(const Laplacian& laplacian) {
  const Matrix<double> weights = edge_weights(laplacian);
  return std::ranges::min(weights.values());
}

double total_area(const Laplacian& laplacian) {
  return std::reduce(laplacian.areas.begin(), laplacian.areas.end());
}

/// The same flat surface on worse triangles: flips random edges whose quadrilaterals are convex.
TriangleMesh scrambled(TriangleMesh mesh, double least_area, Random random) {
  const auto is_upright = [&](const Triangle& t) { return area_vector(mesh, t)[2] > least_area; };
  for (Index round = 0; round < 30 * std::ssize(mesh.triangles); ++round) {
    Triangle& first = mesh.triangles[random.below(std::ssize(mesh.triangles))];
    std::ranges::rotate(first, first.begin() + random.below(3));
    const auto [a, b, c] = first;
    for (Triangle& second : mesh.triangles) {
      const auto place = std::ranges::find(second, b) - second.begin();
      if (place == 3 || second[(place + 1) % 3] != a) continue;
      const int d = second[(place + 2) % 3];
      if (is_upright({d, c, a}) && is_upright({c, d, b})) {
        first = {d, c, a};
        second = {c, d, b};
      }
      break;
    }
  }
  return mesh;
}

/// A square sheet whose inner vertices are moved a little, so that no four lie on a circle.
TriangleMesh shaken_sheet(int size, Random random) {
  TriangleMesh mesh = sheet(size, size);
  for (Point& point : mesh.vertices) {
    if (std::min(point[0], point[1]) == 0 || std::max(point[0], point[1]) == size) continue;
    point = point + Point{random.uniform(-0.2, 0.2), random.uniform(-0.2, 0.2), 0};
  }
  return mesh;
}

/// All triangles of the plane's points whose circumcircles hold no other point.
TriangleMesh delaunay_by_brute_force(const std::vector<Point>& points) {
  TriangleMesh mesh = {points, {}};
  const auto lifted = [&](int i) { return points[i] + dot(points[i], points[i]) * z_axis; };
  const int size = static_cast<int>(points.size());
  for (int code = 0; code < size * size * size; ++code) {
    const int a = code / (size * size), b = code / size % size, c = code % size;
    const Point normal = area_vector(lifted(a), lifted(b), lifted(c));
    bool is_empty = a < b && a < c && normal[2] > 1e-9;
    for (int i = 0; i < size && is_empty; ++i)
      is_empty = dot(lifted(i) - lifted(a), normal) > -1e-11;
    if (is_empty) mesh.triangles.push_back({a, b, c});
  }
  return mesh;
}

TEST(Delaunay, EqualsCotangentOnADelaunayMesh) {
  const Laplacian found = delaunay_laplacian(icosphere(2));
  const Laplacian expected = cotangent_laplacian(icosphere(2));
  EXPECT_LT(relative_error(edge_weights(found), edge_weights(expected)), 1e-13);
  EXPECT_THAT(found.areas, testing::Pointwise(testing::DoubleNear(1e-14), expected.areas));
}

TEST(Delaunay, FlipsAcrossAFoldByPencil) {
  // A rhombus with diagonals 4 and 2, folded along the longer, and with one half turned over.
  const TriangleMesh folded = {{{-2, 0, 0}, {2, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                               {{0, 1, 2}, {0, 1, 3}}};
  const Laplacian found = delaunay_laplacian(folded);
  const Matrix<double> expected(
      4, 4, {0, 0, 0.25, 0.25, 0, 0, 0.25, 0.25, 0.25, 0.25, 0, 0.75, 0.25, 0.25, 0.75, 0});
  EXPECT_LT(relative_error(edge_weights(found), expected), 1e-14);
  EXPECT_THAT(found.areas,
              testing::Pointwise(testing::DoubleNear(1e-14), {2 / 3., 2 / 3., 4 / 3., 4 / 3.}));
}

TEST(Delaunay, FlipsABoundaryEdgeByPencil) {
  // Front and back make a rhombus, whose short diagonal joins the obtuse corner to itself.
  const Laplacian found = delaunay_laplacian({{{-2, 0, 0}, {2, 0, 0}, {0, 1, 0}}, {{0, 1, 2}}});
  const Matrix<double> expected(3, 3, {0, 0, 0.25, 0, 0, 0.25, 0.25, 0.25, 0});
  EXPECT_LT(relative_error(edge_weights(found), expected), 1e-14);
  EXPECT_THAT(found.areas,
              testing::Pointwise(testing::DoubleNear(1e-14), {1 / 3., 1 / 3., 4 / 3.}));
}

RC_GTEST_PROP(Delaunay, FindsTheEmptyCirclesOfThePlane, (std::uint64_t seed)) {
  Random random(seed);
  // No triangle gets so thin that it would be thickened.
  TriangleMesh mesh = scrambled(shaken_sheet(5, random.fork("points")), 0.05, random.fork("flips"));
  for (Triangle& corners : mesh.triangles) {
    if (random.below(2) == 0) std::swap(corners[0], corners[1]);
  }
  const Laplacian expected = cotangent_laplacian(delaunay_by_brute_force(mesh.vertices));
  RC_ASSERT(relative_error(edge_weights(delaunay_laplacian(mesh)), edge_weights(expected)) < 1e-8);
}

RC_GTEST_PROP(Delaunay, AnyTangleKeepsItsAreaAndHasNoNegativeWeight, (std::uint64_t seed)) {
  for (Index i = 0; i < 10; ++i) {
    Repairs repairs;
    TriangleMesh mesh = prepare_surface(tangle(Random(seed).fork("tangle", i)), repairs).mesh;
    const Laplacian flat = delaunay_laplacian(mesh);
    RC_ASSERT(least_weight(flat) > -1e-8);
    RC_ASSERT(std::ranges::min(flat.areas) > 0);
    RC_ASSERT(std::abs(total_area(flat) - 1) < 0.02);  // Flat triangles are thickened.

    Random random = Random(seed).fork("moves", i);
    for (Point& point : mesh.vertices) point = {random.normal(), random.normal(), random.normal()};
    double area = 0;
    for (const Triangle& corners : mesh.triangles) area += length(area_vector(mesh, corners));
    const Laplacian crumpled = delaunay_laplacian(mesh);
    RC_ASSERT(least_weight(crumpled) > -1e-8);
    RC_ASSERT(std::abs(total_area(crumpled) / area - 1) < (count_slivers(mesh) > 0 ? 0.02 : 1e-9));

    // The gluing at a non-manifold edge follows the geometry, and not the file.
    random.shuffle(mesh.triangles);
    std::swap(mesh.triangles[0][0], mesh.triangles[0][1]);
    RC_ASSERT(relative_error(edge_weights(delaunay_laplacian(mesh)), edge_weights(crumpled)) <
              1e-6);
  }
}

RC_GTEST_PROP(Delaunay, AnyTangleIsDescribed, (std::uint64_t seed)) {
  DescribeOptions options;
  options.spectrum.laplacian = LaplacianKind::delaunay;
  const MeshDescription found = describe(tangle(Random(seed)), options);
  RC_ASSERT(std::ranges::is_sorted(found.eigenvalues) && std::isfinite(found.eigenvalues.back()));
  RC_ASSERT(std::ranges::all_of(found.descriptors.values(), [](float x) { return x >= 0; }));
}

/// The largest relative error of the eigenvalues after the first.
double spectrum_error(const TriangleMesh& mesh, LaplacianKind kind,
                      const std::vector<double>& exact) {
  const SpectrumOptions spectrum = {
      .eigenpairs = std::ssize(exact) + 1, .laplacian = kind, .remesh = false};
  const auto found = describe(mesh, {.scale = 1, .spectrum = spectrum, .descriptor = {}});
  double error = 0;
  for (std::size_t i = 0; i < exact.size(); ++i) {
    error = std::max(error, std::abs(found.eigenvalues[i + 1] / exact[i] - 1));
  }
  return error;
}

TEST(Delaunay, RecoversTheSpectrumOfABadlyCutSquare) {
  const TriangleMesh mesh = scrambled(shaken_sheet(20, Random(1)), 1e-3, Random(2));
  std::vector<double> exact = {1, 1, 2, 4, 4, 5, 5, 8, 9, 9};  // (m² + n²)·π²/20²
  for (double& value : exact) value *= std::pow(std::numbers::pi / 20, 2);
  EXPECT_LT(least_weight(cotangent_laplacian(mesh)), -1);
  EXPECT_GT(spectrum_error(mesh, LaplacianKind::cotangent, exact), 0.1);
  EXPECT_LT(spectrum_error(mesh, LaplacianKind::delaunay, exact), 0.025);
}

TEST(Delaunay, HasCacheEntriesOfItsOwn) {
  const ScratchFolder cache;
  DescribeOptions options = brief_options();
  options.spectrum.remesh = false;
  const MeshDescription plain = describe(potato(2), options, cache.path());
  options.spectrum.laplacian = LaplacianKind::delaunay;
  const MeshDescription flipped = describe(potato(2), options, cache.path());
  EXPECT_FALSE(same_bits(flipped, plain));
  EXPECT_TRUE(same_bits(flipped, describe(potato(2), options)));
}

}  // namespace
}  // namespace taskdict
