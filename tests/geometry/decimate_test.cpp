#include "geometry/mesh/decimate.hpp"

#include <numbers>

#include "geometry/mesh/vector3.hpp"
#include "support/meshes.hpp"
#include "support/support.hpp"

namespace taskdict {
namespace {

TEST(Decimate, KeepsAClosedSurfaceClosedWhateverItsOrientation) {
  TriangleMesh mesh = potato(4);
  const double area = inspect_mesh(mesh).area;
  for (Index i = 0; i < std::ssize(mesh.triangles); i += 3) {
    std::swap(mesh.triangles[i][0], mesh.triangles[i][1]);
  }
  const std::vector<int> successors = decimate(mesh, 1000);
  EXPECT_EQ(mesh.triangles.size(), 1000);
  EXPECT_THAT(inspect_mesh(mesh).repairs,
              testing::ElementsAre("2060 unreferenced vertices left out"));
  EXPECT_NEAR(inspect_mesh(mesh).area, area, 0.01 * area);
  for (Index i = 0; i < std::ssize(successors); ++i) {
    EXPECT_EQ(successors[successors[i]], successors[i]);
    EXPECT_LT(length(mesh.vertices[i] - mesh.vertices[successors[i]]), 0.5);
  }
}

TEST(Decimate, StopsAtATetrahedron) {
  TriangleMesh mesh = potato(2);
  decimate(mesh, 1);
  EXPECT_THAT(mesh.triangles.size(), testing::AllOf(testing::Ge(4), testing::Le(12)));
  EXPECT_THAT(inspect_mesh(mesh).repairs, testing::ElementsAre(testing::HasSubstr("unreferenced")));
}

TEST(Decimate, FlatSheetKeepsItsOutlineAndItsSpectrum) {
  DescribeOptions options = brief_options();
  options.scale = 1;
  options.spectrum.max_faces = 400;
  const std::vector<double> values = describe(sheet(40, 30), options).eigenvalues;
  EXPECT_NEAR(values[1] / std::pow(std::numbers::pi / 40, 2), 1, 0.01);
  EXPECT_NEAR(values[2] / std::pow(std::numbers::pi / 30, 2), 1, 0.01);
}

TEST(Decimate, NonManifoldPartsStayJoined) {
  // A Möbius strip, with a fin on one edge and a ball at one vertex.
  TriangleMesh mesh = sheet(60, 6);
  for (Point& point : mesh.vertices) {
    const double angle = 2 * std::numbers::pi * point[0] / 60;
    const Point across = rotated({point[1] - 3, 0, 0}, y_axis, angle / 2);
    point = rotated(Point{10, 0, 0} + across, z_axis, angle);
  }
  const int ball = static_cast<int>(mesh.vertices.size());
  add_part(mesh, icosphere(2), 2, mesh.vertices[30] - 2 * icosphere(2).vertices[0]);
  for (Triangle& corners : mesh.triangles) {
    for (int& vertex : corners) {
      if (vertex < ball && vertex % 61 == 60) vertex = (6 - vertex / 61) * 61;
      if (vertex == ball) vertex = 30;
    }
  }
  mesh.vertices.push_back(mesh.vertices[200] + Point{1, 1, 1});
  mesh.triangles.push_back({200, 201, static_cast<int>(mesh.vertices.size()) - 1});

  const MeshReport before = inspect_mesh(mesh);
  decimate(mesh, 400);
  const MeshReport after = inspect_mesh(mesh);
  EXPECT_LE(mesh.triangles.size(), 400);
  EXPECT_EQ(after.components, 1);
  EXPECT_THAT(after.repairs, testing::Contains("1 non-manifold edge accepted"));
  EXPECT_NEAR(after.area, before.area, 0.02 * before.area);
}

TEST(Decimate, RemovedVerticesHaveNoAreaButANearbyDescriptor) {
  DescribeOptions options = brief_options();
  const MeshDescription full = describe(potato(4), options);
  options.spectrum.max_faces = 2000;
  const MeshDescription coarse = describe(potato(4), options);
  EXPECT_EQ(std::ranges::count(coarse.areas, 0), 2562 - 1002);
  EXPECT_LT(relative_error(coarse.descriptors, full.descriptors), 0.03);
}

}  // namespace
}  // namespace taskdict
