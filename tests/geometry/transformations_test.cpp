// What each transformation changes, and what it keeps.
#include <numbers>

#include "geometry/measures.hpp"
#include "geometry/mesh/vector3.hpp"
#include "geometry/perturb/perturbation.hpp"
#include "support/meshes.hpp"
#include "support/support.hpp"
// Relies on GoogleTest's header.
#include <rapidcheck/gtest.h>

namespace taskdict {
namespace {

int any_strength(std::uint64_t seed) {
  return 1 + static_cast<int>(seed % strongest);
}

TEST(Topology, AddsAHandleForEachStepAcrossTheGapWhicheverWayTheFacesPoint) {
  TriangleMesh mesh = horseshoe();
  ASSERT_EQ(census(mesh), (Census{.euler = 2, .components = 1}));
  for (int trial = 0; trial < 20; ++trial) {
    for (Triangle& corners : mesh.triangles) std::swap(corners[0], corners[1]);
    const int strength = 1 + trial % 3;
    const TriangleMesh copy = perturb(mesh, Transformation::topology, strength, Random(trial));
    EXPECT_EQ(census(copy), (Census{.euler = 2 - 2 * strength, .components = 1}));
    EXPECT_NEAR(area_of(copy) / area_of(mesh), 1, 0.02 * strength);
    for (const Triangle& corners : missing_from(mesh, copy).triangles) {
      const auto x = [&](int i) { return copy.vertices[corners[i]][0]; };
      EXPECT_THAT(std::minmax({x(0), x(1), x(2)}), testing::Pair(testing::Lt(0), testing::Gt(0)));
    }
  }
}

TEST(Topology, LeavesAMeshWithoutContactsAsItIs) {
  TriangleMesh apart = icosphere(2);
  add_part(apart, icosphere(2), 1, {5, 0, 0});
  for (const TriangleMesh& mesh : {icosphere(0), icosphere(3), sheet(20, 10), apart}) {
    const TriangleMesh copy = perturb(mesh, Transformation::topology, strongest, Random(1));
    EXPECT_EQ(copy.vertices, mesh.vertices);
    EXPECT_EQ(copy.triangles, mesh.triangles);
  }
}

TEST(Topology, JoinsComponentsThatNearlyTouch) {
  TriangleMesh mesh = icosphere(3);
  add_part(mesh, icosphere(3), 1, {2.1, 0, 0});
  EXPECT_EQ(census(perturb(mesh, Transformation::topology, 1, Random(2))),
            (Census{.euler = 2, .components = 1}));
}

TEST(Topology, PiercesAFlatShapeThatHasNoGap) {
  TriangleMesh mesh = icosphere(4);
  for (Point& point : mesh.vertices) point[2] *= 0.05;
  EXPECT_EQ(census(perturb(mesh, Transformation::topology, 2, Random(3))),
            (Census{.euler = -2, .components = 1}));
}

RC_GTEST_PROP(Partiality, CutsOnePartOfTheStatedArea, (std::uint64_t seed)) {
  static const std::array meshes = {potato(3), horseshoe(), sheet(30, 12)};
  const TriangleMesh& mesh = meshes[seed % meshes.size()];
  const TriangleMesh copy =
      perturb(mesh, Transformation::partiality, any_strength(seed), Random(seed));
  RC_ASSERT(std::abs(1 - area_of(copy) / area_of(mesh) - 0.05 * any_strength(seed)) < 0.005);
  RC_ASSERT(census(copy).components == 1);
  RC_ASSERT(census(missing_from(copy, mesh)).components == 1);
  RC_ASSERT(missing_from(mesh, copy).triangles.empty());
}

TEST(Partiality, CutsThroughLargeTriangles) {
  const TriangleMesh square = sheet(1, 1);
  const TriangleMesh copy = perturb(square, Transformation::partiality, 2, Random(4));
  EXPECT_NEAR(area_of(copy), 0.9, 0.005);
  EXPECT_LT(farthest_from(square, copy), 1e-8);
}

TEST(Partiality, TakesAtMostHalfOfTheLargestComponent) {
  TriangleMesh mesh;
  for (int i = 0; i < 4; ++i) add_part(mesh, icosphere(2), 1, {3.0 * i, 0, 0});
  const TriangleMesh copy = perturb(mesh, Transformation::partiality, strongest, Random(5));
  EXPECT_NEAR(area_of(copy) / area_of(mesh), 0.875, 0.005);
  EXPECT_EQ(census(copy).components, 4);
}

RC_GTEST_PROP(Holes, EachIsANewBoundaryAroundOnePercent, (std::uint64_t seed)) {
  static const std::array meshes = {potato(3), horseshoe(), sheet(30, 20)};
  const TriangleMesh& mesh = meshes[seed % meshes.size()];
  const int holes = 2 * any_strength(seed);
  const TriangleMesh copy = perturb(mesh, Transformation::holes, any_strength(seed), Random(seed));
  Census expected = census(mesh);
  expected.euler -= holes;
  expected.boundaries += holes;
  RC_ASSERT(census(copy) == expected);
  RC_ASSERT(std::abs(1 - area_of(copy) / area_of(mesh) - 0.01 * holes) < 0.0015 * holes);
  RC_ASSERT(missing_from(mesh, copy).triangles.empty());
}

TEST(Triangulation, KeepsTheSurfaceWithEverFewerOfItsTriangles) {
  for (const TriangleMesh& mesh : {potato(3), sheet(30, 20)}) {
    const double root = std::sqrt(area_of(mesh));
    std::size_t before = mesh.triangles.size();
    for (int strength = 1; strength <= strongest; ++strength) {
      const TriangleMesh copy =
          perturb(mesh, Transformation::triangulation, strength, Random(strength));
      EXPECT_EQ(census(copy), census(mesh));
      EXPECT_NEAR(area_of(copy) / area_of(mesh), 1, 0.03);
      EXPECT_LT(std::max(farthest_from(mesh, copy), farthest_from(copy, mesh)), 0.02 * root);
      EXPECT_LT(copy.triangles.size(), before);
      before = copy.triangles.size();
      EXPECT_GT(area_of(missing_from(mesh, copy)), 0.15 * strength * area_of(copy));
    }
  }
}

TEST(Triangulation, FlipsAndSplitsACoarseMeshWithoutFoldingIt) {
  const TriangleMesh mesh = sheet(10, 10);
  const TriangleMesh copy = perturb(mesh, Transformation::triangulation, strongest, Random(6));
  EXPECT_GT(copy.vertices.size(), mesh.vertices.size());
  EXPECT_NEAR(area_of(copy), 100, 1e-6);
  const auto is_flipped = [&](const Triangle& corners) {
    return std::ranges::max(corners) < std::ssize(mesh.vertices);
  };
  EXPECT_GT(std::ranges::count_if(missing_from(mesh, copy).triangles, is_flipped), 10);
}

TEST(Noise, HasTheStatedDeviation) {
  const TriangleMesh mesh = sheet(50, 50);
  const double side = std::sqrt(2 / std::numbers::sqrt3);  // Of an equilateral half of a square.
  for (int strength = 1; strength <= strongest; ++strength) {
    const TriangleMesh copy = perturb(mesh, Transformation::noise, strength, Random(strength));
    ASSERT_EQ(copy.triangles, mesh.triangles);
    double squares = 0;
    for (Index i = 0; i < std::ssize(mesh.vertices); ++i) {
      squares += std::pow(length(copy.vertices[i] - mesh.vertices[i]), 2);
    }
    EXPECT_NEAR(std::sqrt(squares / (3 * 51 * 51)) / (0.05 * strength * side), 1, 0.03);
  }
}

TEST(Scale, GrowsOrShrinksByTheStatedFactor) {
  const TriangleMesh mesh = potato(1);
  int grown = 0;
  for (int trial = 0; trial < 40; ++trial) {
    const TriangleMesh copy =
        perturb(mesh, Transformation::scale, any_strength(trial), Random(trial));
    const double factor = std::sqrt(area_of(copy) / area_of(mesh));
    grown += factor > 1 ? 1 : 0;
    EXPECT_NEAR(std::abs(std::log2(factor)), 0.2 * any_strength(trial), 1e-7);
    for (Index i = 0; i < std::ssize(mesh.vertices); ++i) {
      const Point expected = factor * (mesh.vertices[i] - mesh.vertices[0]);
      EXPECT_LT(length(copy.vertices[i] - copy.vertices[0] - expected), 1e-7);
    }
  }
  EXPECT_NEAR(grown, 20, 10);
}

}  // namespace
}  // namespace taskdict
