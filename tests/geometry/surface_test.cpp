// Blemishes are reported, and leave the descriptors nearly as they were.
#include <numbers>

#include "geometry/mesh/vector3.hpp"
#include "support/meshes.hpp"
#include "support/support.hpp"

namespace taskdict {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class Blemish : public testing::Test {
 protected:
  /// Of the descriptors of the clean mesh's vertices.
  double change() const {
    const Matrix<float> clean = describe(potato(3), brief_options()).descriptors;
    const Matrix<float> now = describe(mesh, brief_options()).descriptors;
    const auto rows = now.values().first(clean.size());
    return relative_error(Matrix<float>(clean.rows(), clean.cols(), {rows.begin(), rows.end()}),
                          clean);
  }

  int add_vertex(const Point& point) {
    mesh.vertices.push_back(point);
    return static_cast<int>(mesh.vertices.size()) - 1;
  }

  TriangleMesh mesh = potato(3);
};

TEST(MeshReport, CleanMeshNeedsNoRepair) {
  const MeshReport found = inspect_mesh(icosphere(0));
  const double side = 1 / std::sin(0.4 * std::numbers::pi);
  EXPECT_NEAR(found.area, 5 * std::sqrt(3) * side * side, 1e-12);
  EXPECT_EQ(found.components, 1);
  EXPECT_THAT(found.repairs, IsEmpty());
}

TEST(MeshReport, WithoutRemeshingPartsThatTouchStayApart) {
  TriangleMesh closed = icosphere(1);
  add_part(closed, icosphere(1), 1, {0, 0, 0});
  EXPECT_THAT(inspect_mesh(closed, Mending::seams).repairs,
              ElementsAre("2 components described together"));
  TriangleMesh open = sheet(2, 2);
  add_part(open, sheet(2, 2), 1, {2, 2, 0});
  EXPECT_EQ(inspect_mesh(open, Mending::seams).components, 2);
}

TEST(MeshReport, PointsAndLinesAreNoSurface) {
  const std::vector<Point> line = {{0, 0, 0}, {0.1, 0.2, 0.3}, {0.3, 0.6, 0.9}};
  for (const TriangleMesh& mesh :
       {TriangleMesh{}, TriangleMesh{line, {}}, TriangleMesh{line, {{0, 1, 2}, {0, 0, 1}}}}) {
    EXPECT_EQ(inspect_mesh(mesh).area, 0);
    EXPECT_EQ(inspect_mesh(mesh).components, 0);
    EXPECT_THAT([&] { describe(mesh, {}); }, IsRefusedWith("no surface"));
  }
}

TEST_F(Blemish, UnreferencedVertexKeepsItsRow) {
  const MeshDescription clean = describe(mesh, brief_options());
  TriangleMesh shifted = {{{1e300, 0, 0}}, {}};
  add_part(shifted, mesh, 1, {0, 0, 0});
  EXPECT_THAT(inspect_mesh(shifted).repairs, ElementsAre("1 unreferenced vertex left out"));
  const MeshDescription found = describe(shifted, brief_options());
  EXPECT_EQ(found.areas[0], 0);
  EXPECT_THAT(found.descriptors.row(0), testing::Each(0));
  EXPECT_TRUE(std::ranges::equal(std::span(found.areas).subspan(1), clean.areas));
  EXPECT_TRUE(
      std::ranges::equal(found.descriptors.values().subspan(16), clean.descriptors.values()));
}

TEST_F(Blemish, RepeatedAndCollapsedTriangles) {
  const auto [a, b, c] = mesh.triangles[7];
  mesh.triangles.insert(mesh.triangles.end(), {{b, c, a}, {c, b, a}, {a, a, b}});
  EXPECT_THAT(inspect_mesh(mesh).repairs,
              ElementsAre("1 zero-area triangle left out", "2 repeated triangles left out"));
  EXPECT_EQ(change(), 0);
}

TEST_F(Blemish, FlippedFace) {
  std::swap(mesh.triangles[5][0], mesh.triangles[5][1]);
  EXPECT_THAT(inspect_mesh(mesh).repairs, ElementsAre("3 edges at flipped faces accepted"));
  EXPECT_LT(change(), 1e-6);
}

TEST_F(Blemish, Slivers) {
  // Three triangles are cut in three: at the middle of a side, at a corner, and very near one.
  const auto cut = [&](int triangle, double share) {
    const auto [a, b, c] = mesh.triangles[triangle];
    const int d = add_vertex(mesh.vertices[a] + share * (mesh.vertices[b] - mesh.vertices[a]));
    mesh.triangles[triangle] = {a, b, d};
    mesh.triangles.insert(mesh.triangles.end(), {{b, c, d}, {c, a, d}});
  };
  cut(0, 0.5);
  cut(300, 0);
  cut(600, 1e-12);
  EXPECT_THAT(inspect_mesh(mesh, Mending::seams).repairs,
              ElementsAre("5 sliver triangles thickened"));
  EXPECT_LT(change(), 2e-3);
}

TEST_F(Blemish, SpikeOfAnyLength) {
  const auto [a, b, c] = mesh.triangles[0];
  const int tip = add_vertex({});
  mesh.triangles.push_back({a, b, tip});
  for (const double sides : {30.0, 1e4, 1e7}) {
    mesh.vertices[tip] = mesh.vertices[a] + sides * (mesh.vertices[b] - mesh.vertices[a]);
    EXPECT_THAT(inspect_mesh(mesh).repairs, ElementsAre("1 spike left out"));
    EXPECT_LT(change(), 1e-6);
  }
}

TEST_F(Blemish, TriangleShrunkToAPoint) {
  const auto [a, b, c] = mesh.triangles[0];
  const int d = add_vertex(mesh.vertices[a]);
  const int e = add_vertex(mesh.vertices[a]);
  mesh.triangles[0] = {a, b, d};
  mesh.triangles.insert(mesh.triangles.end(), {{b, c, d}, {c, a, e}, {a, d, e}, {c, e, d}});
  mesh.triangles.push_back({a, add_vertex(mesh.vertices[a]), add_vertex(mesh.vertices[a])});
  EXPECT_LT(change(), 1e-4);
}

TEST_F(Blemish, HoleAndFin) {
  const auto [a, b, c] = mesh.triangles[0];
  mesh.triangles.push_back({a, b, add_vertex(1.02 * mesh.vertices[a])});
  mesh.triangles.erase(mesh.triangles.begin() + 500);
  EXPECT_THAT(inspect_mesh(mesh).repairs,
              ElementsAre("1 non-manifold edge accepted", "5 boundary edges accepted"));
  EXPECT_LT(change(), 0.01);
}

TEST_F(Blemish, MoreStrayComponentsThanEigenpairs) {
  for (int i = 0; i < 100; ++i) add_part(mesh, icosphere(0), 0.01, {1000.0 + i, 0, 0});
  EXPECT_THAT(inspect_mesh(mesh).repairs, ElementsAre("100 stray components left out"));
  EXPECT_LT(change(), 1e-6);
}

TEST_F(Blemish, AnyUnitAndPlace) {
  for (const auto& [unit, distance] : {std::pair{1e-200, 0.0}, {1e200, 0.0}, {1.0, 1e8}}) {
    mesh = {};
    add_part(mesh, potato(3), unit, {distance, -distance, distance});
    EXPECT_THAT(inspect_mesh(mesh).repairs, IsEmpty());
    EXPECT_LT(change(), 1e-6) << unit;
  }
}

TEST_F(Blemish, SoupIsWeldedAndEveryCornerDescribed) {
  TriangleMesh soup;
  std::vector<Index> corners;
  for (const auto& [a, b, c] : mesh.triangles) {
    add_part(soup, {{mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]}, {{0, 1, 2}}}, 1, {});
    corners.insert(corners.end(), {a, b, c});
  }
  EXPECT_THAT(inspect_mesh(soup).repairs, ElementsAre("3198 coincident vertices welded"));
  const MeshDescription found = describe(soup, brief_options());
  const MeshDescription clean = describe(mesh, brief_options());
  EXPECT_LT(relative_error(found.descriptors, clean.descriptors.select_rows(corners)), 1e-6);
  EXPECT_EQ(std::ranges::count(found.areas, 0), 3198);
}

}  // namespace
}  // namespace taskdict
