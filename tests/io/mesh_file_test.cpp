
#include "fixture.hpp"
#include "io/table.hpp"

namespace taskdict {
namespace {

using MeshFile = FileTest;

TEST_F(MeshFile, GoesByTheExtensionInAnyCase) {
  EXPECT_TRUE(is_mesh_file("a.b/Scan.STL"));
  EXPECT_FALSE(is_mesh_file("a.off/scan.npz"));
  EXPECT_EQ(mesh("tête à tête.OBJ", "v 1 2 3").vertices, (std::vector<Point>{{1, 2, 3}}));
  EXPECT_REFUSED(mesh("a.wrl", "v 1 2 3"), "a.wrl", ".off, .obj, .ply, .stl");
  EXPECT_REFUSED(mesh("a.off", ""), "a.off", "empty");
  EXPECT_REFUSED(read_mesh(folder / "none.off"), "none.off", "No such file");
}

TEST_F(MeshFile, RefusesAFacePastTheLimit) {
  std::string face = "v 0 0 0\nf";
  for (int i = 0; i <= 10'000; ++i) face += " 1";
  EXPECT_REFUSED(mesh("a.obj", face), "line 2", "limit of 10000 corners");
}

RC_GTEST_PROP(WriteOff, KeepsEveryBit, (std::uint64_t seed)) {
  Random random(seed);
  TriangleMesh written;
  written.vertices.resize(1 + random.below(20));
  written.triangles.resize(random.below(20));
  for (Point& point : written.vertices) {
    for (double& x : point) x = random.normal() * std::pow(10, random.uniform(-30, 30));
  }
  for (Triangle& triangle : written.triangles) {
    for (int& corner : triangle) corner = random.below(std::ssize(written.vertices));
  }
  const ScratchFolder folder;
  write_bytes(folder / "a.off", encode_off(written));
  const TriangleMesh read = read_mesh(folder / "a.off");
  RC_ASSERT((read.vertices == written.vertices && read.triangles == written.triangles));
}

TEST_F(MeshFile, ReadsRealFilesWithTheirListedCounts) {
  REQUIRE_SHARED_DATA();
  const Path meshes = shared_path("formats/meshes");
  const auto rows = TableReader(meshes / "SOURCES.tsv", TableReader::one_column).all_rows();
  ASSERT_GT(rows.size(), 1U);
  for (const auto& [line, cells] : std::span(rows).subspan(1)) {
    const TriangleMesh read = read_mesh(meshes / cells[0]);
    EXPECT_EQ(std::ssize(read.vertices), std::stol(cells[1])) << cells[0];
    EXPECT_EQ(read.stored_faces, std::stol(cells[2])) << cells[0];
  }
}

}  // namespace
}  // namespace taskdict
