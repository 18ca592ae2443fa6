// What holds for every transformation.
#include "geometry/perturb/perturbation.hpp"

#include "geometry/measures.hpp"
#include "geometry/mesh/vector3.hpp"
#include "io/mesh/mesh_file.hpp"
#include "support/meshes.hpp"
#include "support/support.hpp"
// Relies on GoogleTest's header.
#include <rapidcheck/gtest.h>

namespace taskdict {
namespace {

TEST(Perturb, DependsOnTheSeedAndNotOnTheUnitOrThePosition) {
  const TriangleMesh mesh = horseshoe();  // Regular, and so full of ties.
  for (const auto& [name, transformation] : transformation_names()) {
    SCOPED_TRACE(name);
    const TriangleMesh copy = perturb(mesh, transformation, 3, Random(1));
    EXPECT_EQ(perturb(mesh, transformation, 3, Random(1)).vertices, copy.vertices);
    const auto differs = [&, chosen = transformation](int seed) {
      const TriangleMesh other = perturb(mesh, chosen, 3, Random(seed));
      return other.vertices != copy.vertices || other.triangles != copy.triangles;
    };
    EXPECT_TRUE(std::ranges::any_of(std::array{2, 3, 4, 5, 6}, differs));

    for (const double unit : {1e-170, 0.0254, 1e170}) {
      const Point offset = unit * Point{70, -3, 0.1};
      TriangleMesh moved;
      add_part(moved, mesh, unit, offset);
      const TriangleMesh moved_copy = perturb(moved, transformation, 3, Random(1));
      ASSERT_EQ(moved_copy.triangles, copy.triangles);
      for (Index i = 0; i < std::ssize(copy.vertices); ++i) {
        ASSERT_LT(length((1 / unit) * (moved_copy.vertices[i] - offset) - copy.vertices[i]), 1e-10);
      }
    }
  }
}

TEST(Perturb, TreatsASoupOfTrianglesAsTheSurfaceThatItIs) {
  const TriangleMesh mesh = horseshoe();
  TriangleMesh soup;
  for (const auto& [a, b, c] : mesh.triangles) {
    const TriangleMesh triangle = {{mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]},
                                   {{0, 1, 2}}};
    add_part(soup, triangle, 1, {});
  }
  for (const auto& [name, transformation] : transformation_names()) {
    const Census found = census(perturb(soup, transformation, 1, Random(1)));
    EXPECT_EQ(found.components, 1) << name;
    EXPECT_EQ(found.euler, census(perturb(mesh, transformation, 1, Random(1))).euler) << name;
  }
}

RC_GTEST_PROP(Perturb, AnyTangleStaysAMeshThatCanBeDescribed, (std::uint64_t seed)) {
  Random random(seed);
  const TriangleMesh mesh = tangle(random.fork("tangle"));
  DescribeOptions options;
  options.spectrum.eigenpairs = 40;
  options.spectrum.remesh = false;
  for (const auto& [name, transformation] : transformation_names()) {
    const int strength = 1 + static_cast<int>(random.below(strongest));
    const TriangleMesh copy = perturb(mesh, transformation, strength, random.fork(name));
    RC_ASSERT(inspect_mesh(copy).area > 0.2 * inspect_mesh(mesh).area);
    RC_ASSERT(std::isfinite(describe(copy, options).eigenvalues.back()));
  }
}

TEST(Perturb, RefusesABadStrengthAndAMeshWithNoSurface) {
  for (const int strength : {0, strongest + 1}) {
    EXPECT_THAT([&] { perturb(sheet(2, 2), Transformation::noise, strength, Random(0)); },
                IsRefusedWith("strength", "1 to 5"));
  }
  const TriangleMesh line = {{{0, 0, 0}, {1, 0, 0}, {2, 0, 0}}, {{0, 1, 2}}};
  EXPECT_THAT([&] { perturb(line, Transformation::holes, 1, Random(0)); },
              IsRefusedWith("no surface"));
}

TEST(Perturb, WeldsCutsAndPuncturesRealShapesAsStated) {
  REQUIRE_SHARED_DATA();
  for (const std::string name : {"david0", "horse5"}) {
    SCOPED_TRACE(name);
    const TriangleMesh mesh = read_mesh(shared_path("data/tosca-remeshed/" + name + ".off"));
    const Census before = census(mesh);
    const auto copy = [&](Transformation kind) { return perturb(mesh, kind, 5, Random(0)); };
    EXPECT_EQ(census(copy(Transformation::topology)).euler, before.euler - 10);
    EXPECT_EQ(census(copy(Transformation::holes)).boundaries, before.boundaries + 10);
    EXPECT_EQ(census(copy(Transformation::triangulation)), before);
    EXPECT_NEAR(area_of(copy(Transformation::partiality)) / area_of(mesh), 0.75, 0.02);
  }
}

}  // namespace
}  // namespace taskdict
