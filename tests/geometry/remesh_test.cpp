// The spectrum is the surface's, however that was cut into triangles.
#include "geometry/mesh/remesh.hpp"
#include <numbers>
#include <numeric>
#include "geometry/descriptors/describe.hpp"
#include "measures.hpp"
#include "support/meshes.hpp"
#include "support/support.hpp"

namespace taskdict {
namespace {

Matrix<double> box_spectrum(const TriangleMesh& mesh) {
  const Spectrum spectrum = compute_spectrum(mesh, {.eigenpairs = 40});
  return {1, 12, {spectrum.eigenvalues.begin(), spectrum.eigenvalues.begin() + 12}};
}

}  // namespace

TEST(Remeshing, TwoTrianglesHaveTheSpectrumOfTheirSquare) {
  const Spectrum spectrum = compute_spectrum(sheet(1, 1), {.eigenpairs = 60});
  const std::array squares = {0, 1, 1, 2, 4, 4, 5, 5};
  for (std::size_t k = 0; k < squares.size(); ++k)
    EXPECT_NEAR(spectrum.eigenvalues[k] / std::pow(std::numbers::pi, 2), squares[k],
                0.02 * squares[k]);
  EXPECT_EQ(spectrum.areas.size(), 4);
  EXPECT_NEAR(std::accumulate(spectrum.areas.begin(), spectrum.areas.end(), 0.0), 1, 1e-12);
}

TEST(Remeshing, NoWayOfCuttingABoxChangesItsSpectrum) {
  const TriangleMesh plain = box({2, 3, 5});
  const TriangleMesh finer = quartered(quartered(plain, 12), 48);
  TriangleMesh two_sided = plain;
  add_part(two_sided, plain, 1, {});
  for (std::size_t t = 12; t < 24; ++t)
    std::swap(two_sided.triangles[t][0], two_sided.triangles[t][1]);
  const Matrix<double> expected = box_spectrum(plain);
  for (int number = 0;
       const TriangleMesh& mesh : {finer, quartered(plain, 5), cracked(finer, 0.01),
                                   cracked(quartered(plain, 7), 0.002), two_sided}) {
    EXPECT_EQ(inspect_mesh(mesh).components, 1) << number;
    EXPECT_LT(relative_error(box_spectrum(mesh), expected), 0.02) << number++;
  }
  EXPECT_LT(relative_error(box_spectrum(cracked(plain, 0)), expected), 1e-9);
}

TEST(Remeshing, ClosesEveryTJunction) {
  Repairs repairs;
  const Surface surface = prepare_surface(quartered(icosphere(1), 33), repairs, Mending::cracks);
  EXPECT_GT(repairs.t_junctions, 0);
  EXPECT_EQ(census(surface.mesh), census(icosphere(1)));
}

TEST(Remeshing, CoarseningKeepsASphere) {
  TriangleMesh sphere = icosphere(6);
  coarsen(sphere);
  EXPECT_LT(sphere.triangles.size(), 40'000);
  EXPECT_NEAR(area_of(sphere), 4 * std::numbers::pi, 0.02);
}

TEST(Remeshing, ManyPiecesGetNoDescriptorRatherThanAConstantOne) {
  TriangleMesh heap;
  for (int i = 0; i < 20; ++i) add_part(heap, box({1, 1, 1}), 1, {2.0 * i, 0, 0});
  EXPECT_THAT([&] { describe(heap, {.spectrum = {.eigenpairs = 20}, .descriptor = {}}); },
              IsRefusedWith("too many pieces"));
}

}  // namespace taskdict
