// What exporters write beyond their formats' rules.
#include "fixture.hpp"

namespace taskdict {
namespace {

using Exporters = FileTest;

std::string square_facets(int count, const std::string& attribute) {
  return std::string(80, ' ') + packed({count}) +
         packed<float>({0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 1, 0}) + attribute +
         packed<float>({0, 0, 1, 0, 0, 0, 1, 1, 0, 0, 1, 0}) + attribute;
}

std::string ply_header(const std::string& format, int vertices, const std::string& faces) {
  return fmt::format(
      "ply\nformat {} 1.0\nelement vertex {}\nproperty float x\nproperty float y\nproperty float "
      "z\nelement {} vertex_indices\nend_header\n",
      format, vertices, faces);
}

const std::string square_corners = "0 0 0\n1 0 0\n1 1 0\n0 1 0\n";
const std::string two_faces = "face 2\nproperty list int int";

TEST_F(Exporters, OfBinaryStl) {
  const std::string none(2, '\0');
  for (const std::string& padding :
       {std::string(), std::string(340, '\0'), std::string(7, '\x1A')}) {
    for (const std::string& attribute : {none, std::string("\xFF\x7F"), std::string("\3\0abc", 5)})
      expect_unit_square(mesh("a.stl", square_facets(2, attribute) + padding), 2);
    expect_unit_square(mesh("a.stl", square_facets(0, none) + padding), 2);
  }
}

TEST_F(Exporters, OfText) {
  expect_unit_square(
      mesh("a.obj", "v 0,0 0,0 0\nv 1,0 0 0\nv 1,000000 1,0e0 0\nv 0 1 0\nf 1 2 3 4\nf 1 2\n"), 2);
  EXPECT_REFUSED(mesh("a.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nf 1 2"), "cut short");
  EXPECT_REFUSED(mesh("a.obj", "v 0,0,0 1 1\n"), "expected a number");
  expect_unit_square(
      mesh("a.off", "OFF\n4 1 4\n" + square_corners + "4 0 1 2 3\n0 1\n1 2\n2 2 3\n2 3 0\n" +
                        std::string(9, '\0')),
      1);
  expect_unit_square(mesh("a.ply", ply_header("ascii", 4, two_faces) + square_corners +
                                       "3 0 1 2 255\n3 0 2 3 255\n"),
                     2);
}

TEST_F(Exporters, OfStrips) {
  const TriangleMesh strips =
      mesh("a.ply", ply_header("ascii", 4, "tristrips 1\nproperty list int int") + square_corners +
                        "9 1 2 0 3 3 -1 0 1 -1\n");
  EXPECT_THAT(strips.triangles, testing::ElementsAre(Triangle{1, 2, 0}, Triangle{0, 2, 3}));
}

TEST_F(Exporters, OfVerticesThatWereMissed) {
  const std::string start =
      ply_header("ascii", 5, two_faces) + square_corners + "nan -1.#IND nan\n3 0 1 2\n";
  EXPECT_EQ(mesh("a.ply", start + "3 0 2 3\n").triangles.size(), 2);
  EXPECT_REFUSED(mesh("a.ply", start + "3 0 2 4\n"), "line 14", "not finite");
}

TEST_F(Exporters, OfBinaryPly) {
  const std::string header = ply_header("binary_little_endian", 4, two_faces);
  const std::string corners = packed<float>({0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0});
  const std::string faces = packed({3, 0, 1, 2, 3, 0, 2, 3});
  expect_unit_square(mesh("a.ply", header + corners + faces + std::string(64, '\0')), 2);
  expect_unit_square(mesh("a.ply", header + corners + packed({3, 0, 1, 2, 99, 3, 0, 2, 3, 99})), 2);
  expect_unit_square(
      mesh("a.ply",
           header + packed<float>({0, 0, 0, 7, 1, 0, 0, 7, 1, 1, 0, 7, 0, 1, 0, 7}) + faces),
      2);
}

TEST_F(Exporters, OfComplexSparseMatricesInMat4) {
  // Type 2 is sparse; its columns hold rows, columns, real and imaginary parts, and end in its
  // size.
  const Path file = folder.write("a.mat", packed({2, 3, 4, 0, 2}) + std::string("x\0", 2) +
                                              packed<double>({1, 2, 2, 1, 2, 2, 5, 6, 0, 7, 8, 0}));
  EXPECT_REFUSED(read_matrix<double>(file), "complex");
}

}  // namespace

}  // namespace taskdict
