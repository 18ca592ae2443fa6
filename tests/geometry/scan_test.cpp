// Meshes as scanners and exporters leave them, under each descriptor and each Laplacian.
#include <fmt/format.h>

#include <numeric>

#include "geometry/mesh/vector3.hpp"
#include "io/mesh/mesh_file.hpp"
#include "support/meshes.hpp"
#include "support/support.hpp"

namespace taskdict {
namespace {

/// Each triangle with corners of its own, which `move` places.
template <class Move>
TriangleMesh soup_of(const TriangleMesh& mesh, const Move& move) {
  TriangleMesh soup;
  for (const Triangle& corners : mesh.triangles) {
    const int first = static_cast<int>(soup.vertices.size());
    for (const int vertex : corners) soup.vertices.push_back(move(mesh.vertices[vertex]));
    soup.triangles.push_back({first, first + 1, first + 2});
  }
  return soup;
}

/// One of each blemish. The clean mesh's vertices come first.
TriangleMesh blemished(TriangleMesh mesh) {
  const auto add = [&](const Point& point) {
    mesh.vertices.push_back(point);
    return static_cast<int>(mesh.vertices.size()) - 1;
  };
  const auto split = [&](int triangle, double share) {
    const auto [a, b, c] = mesh.triangles[triangle];
    const int d = add(mesh.vertices[a] + share * (mesh.vertices[b] - mesh.vertices[a]));
    mesh.triangles[triangle] = {a, b, d};
    mesh.triangles.insert(mesh.triangles.end(), {{b, c, d}, {c, a, d}});
  };
  split(100, 0.5);
  split(300, 0);
  const auto [a, b, c] = mesh.triangles[0];
  mesh.triangles.insert(mesh.triangles.end(),
                        {{c, b, a}, {a, a, b}, {a, b, add(1.02 * mesh.vertices[a])}});
  std::swap(mesh.triangles[700][0], mesh.triangles[700][1]);
  int& corner = mesh.triangles[900][0];
  corner = add(mesh.vertices[corner] + Point{1e-7, 0, 0});
  mesh.triangles.erase(mesh.triangles.begin() + 500);
  add({50, 0, 0});
  add_part(mesh, icosphere(0), 0.03, {4, 0, 0});
  return mesh;
}

class Scan : public testing::TestWithParam<std::tuple<DescriptorKind, LaplacianKind>> {
 protected:
  Scan() {
    std::tie(options.descriptor.kind, options.spectrum.laplacian) = GetParam();
    if (options.descriptor.kind == DescriptorKind::hks) options.area = 40'000;
  }

  /// Of the descriptors of the clean mesh's vertices.
  double change_in(const TriangleMesh& mesh) const {
    const std::vector<Index> rows = numbers_between(0, std::ssize(clean.vertices));
    return relative_error(describe(mesh, options).descriptors.select_rows(rows),
                          describe(clean, options).descriptors);
  }

  const TriangleMesh clean = potato(3);
  DescribeOptions options = brief_options();
};

INSTANTIATE_TEST_SUITE_P(Kinds, Scan,
                         testing::Combine(testing::Values(DescriptorKind::sihks,
                                                          DescriptorKind::hks, DescriptorKind::wks),
                                          testing::Values(LaplacianKind::cotangent,
                                                          LaplacianKind::delaunay)));

TEST_P(Scan, AllBlemishesAtOnceChangeLittle) {
  TriangleMesh moved;
  add_part(moved, blemished(clean), 1000, {4e8, 5e9, 0});
  EXPECT_LT(change_in(moved), 0.01);
}

TEST_P(Scan, AStrayComponentChangesNothing) {
  TriangleMesh mesh = clean;
  add_part(mesh, icosphere(1), 0.05, {4, 0, 0});
  EXPECT_LT(change_in(mesh), 1e-6);
}

TEST_P(Scan, TheZeroEigenvalueOfASmallPartThatIsKeptChangesLittle) {
  TriangleMesh mesh = clean;
  add_part(mesh, icosphere(1), 0.1, {4, 0, 0});
  ASSERT_EQ(inspect_mesh(mesh).components, 2);
  EXPECT_LT(change_in(mesh), 0.02);
}

TEST_P(Scan, FewerVerticesThanEigenpairsGiveAsManyAsThereAre) {
  options.spectrum.remesh = false;
  const TriangleMesh triangle = {{{0, 0, 0}, {5, 0, 0}, {1, 1, 0}}, {{0, 1, 2}}};
  for (const TriangleMesh& mesh : {triangle, potato(0), potato(1)}) {
    const MeshDescription found = describe(mesh, options);
    EXPECT_EQ(found.eigenvalues.size(), mesh.vertices.size());
    EXPECT_GT(found.eigenvalues[1], 0);
    for (Index i = 0; i < found.descriptors.rows(); ++i) {
      const auto row = found.descriptors.row(i);
      EXPECT_NEAR(std::inner_product(row.begin(), row.end(), row.begin(), 0.0), 1, 1e-5);
    }
  }
}

TEST(MeshReport, ReportsEachRepairOfAScan) {
  EXPECT_THAT(
      inspect_mesh(blemished(potato(3)), Mending::seams).repairs,
      testing::ElementsAre("1 unreferenced vertex left out", "1 nearly coincident vertex welded",
                           "1 zero-area triangle left out", "1 repeated triangle left out",
                           "1 stray component left out", "3 sliver triangles thickened",
                           "3 edges at flipped faces accepted", "1 non-manifold edge accepted",
                           "5 boundary edges accepted"));
}

TEST(Seams, StlCornersThatDifferInTheirLastDigitAreWelded) {
  const TriangleMesh clean = potato(2);
  Random random(1);
  std::string text = "solid\n";
  for (const Triangle& corners : clean.triangles) {
    for (const int vertex : corners) {
      const Point point = (25.4 + random.uniform(0, 2e-5)) * clean.vertices[vertex];
      text += fmt::format("vertex {:.6g}\n", fmt::join(point, " "));
    }
    text += "endloop\n";
  }
  const ScratchFolder folder;
  const TriangleMesh read = read_mesh(folder.write("a.stl", text + "endsolid"));
  const std::size_t extra = read.vertices.size() - clean.vertices.size();
  EXPECT_THAT(inspect_mesh(read).repairs,
              testing::ElementsAre(fmt::format("{} nearly coincident vertices welded", extra)));

  std::vector<Index> originals(read.vertices.size());
  for (std::size_t i = 0; i < 3 * clean.triangles.size(); ++i) {
    originals[read.triangles[i / 3][i % 3]] = clean.triangles[i / 3][i % 3];
  }
  EXPECT_LT(relative_error(describe(read, brief_options()).descriptors,
                           describe(clean, brief_options()).descriptors.select_rows(originals)),
            1e-4);
}

TEST(Seams, ARealCadPartIsClosed) {
  REQUIRE_SHARED_DATA();
  const TriangleMesh part = read_mesh(shared_path("formats/meshes/trimesh_angle_block.STL"));
  // A closed surface with one handle has half as many vertices as triangles: 398 − 46 = 704/2.
  EXPECT_THAT(inspect_mesh(part).repairs,
              testing::ElementsAre("46 nearly coincident vertices welded"));
}

TEST(Seams, SinglePrecisionFarFromTheOriginIsWelded) {
  Random random(1);
  const TriangleMesh soup = soup_of(potato(1), [&](Point point) {
    for (double& x : point) {
      x = std::nextafter(static_cast<float>(x + 3000), random.below(2) == 0 ? 0.F : 1e9F);
    }
    return point;
  });
  EXPECT_THAT(inspect_mesh(soup).repairs, testing::Each(testing::EndsWith("welded")));
  EXPECT_EQ(std::ranges::count(describe(soup, {}).areas, 0), 3 * 80 - 42);
}

TEST(Seams, EachEdgeOfAThinShellJoinsItsOwnSide) {
  TriangleMesh shells = icosphere(1);
  add_part(shells, icosphere(1), 1 + 1e-5, {});
  Random random(1);
  const TriangleMesh soup =
      soup_of(shells, [&](const Point& point) { return (1 + random.uniform(0, 1e-7)) * point; });
  EXPECT_THAT(inspect_mesh(soup).repairs,
              testing::ElementsAre("396 nearly coincident vertices welded",
                                   "2 components described together"));
}

TEST(Seams, WithoutRemeshingWhatACleanMeshKeepsApartStaysApart) {
  const auto components = [](const TriangleMesh& part, const Point& place, const Point& step) {
    TriangleMesh mesh;
    add_part(mesh, part, 1, place);
    add_part(mesh, part, 1, place + step);
    return inspect_mesh(mesh, Mending::seams).components;
  };
  EXPECT_EQ(components(sheet(4, 4), {}, {4 + 1e-5, 0, 0}), 1);
  EXPECT_EQ(components(sheet(4, 4), {}, {4 + 1e-3, 0, 0}), 2) << "a narrow slit";
  EXPECT_EQ(components(sheet(4, 4), {1e7, 0, 0}, {4 + 1e-3, 0, 0}), 2) << "far from the origin";
  EXPECT_EQ(components(sheet(4, 4), {}, {0, 0, 1e-3}), 2) << "two layers";
  EXPECT_EQ(components(sheet(4, 4), {}, {4 + 1e-9, 4, 0}), 2) << "touching corners";
  EXPECT_EQ(components(icosphere(1), {}, {1e-9, 0, 0}), 2) << "closed surfaces";

  TriangleMesh detail = sheet(1, 1);
  add_part(detail, sheet(3, 3), 1e-7, {0.5, 0.5, 1});
  EXPECT_THAT(inspect_mesh(detail).repairs,
              testing::Each(testing::Not(testing::EndsWith("welded"))))
      << "edges that are shorter than the rounding of the whole";
}

}  // namespace
}  // namespace taskdict
