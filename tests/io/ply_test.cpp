#include "fixture.hpp"

namespace taskdict {
namespace {

using Ply = FileTest;

std::string square_ply(const std::string& face) {
  return "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\n"
         "property float z\nelement face 1\nproperty list uchar int vertex_index\nend_header\n"
         "0 0 0\n1 0 0\n1 1 0\n0 1 0\n" +
         face;
}

/// Faces first, coordinates out of order and of three types, and data that a mesh has no use for.
std::string odd_ply_header(const std::string& format) {
  return "ply\r\nformat " + format +
         " 1.0\r\ncomment made by hand\r\n"
         "element face 1\r\nproperty list uint8 float uv\r\nproperty list int ushort "
         "vertex_indices\r\n"
         "element edge 1\r\nproperty int x\r\n"
         "element vertex 4\r\nproperty double y\r\nproperty uchar red\r\nproperty short z\r\n"
         "property float32 x\r\nend_header\r\n";
}

std::string odd_binary_ply(std::endian order) {
  std::string bytes =
      odd_ply_header(order == std::endian::big ? "binary_big_endian" : "binary_little_endian");
  bytes += packed<char>({2}) + packed<float>({9, 9}, order) + packed({4}, order) +
           packed<short>({0, 1, 2, 3}, order) + packed({9}, order);
  for (const auto& [x, y] : {std::pair{0.F, 0.}, {1.F, 0.}, {1.F, 1.}, {0.F, 1.}}) {
    bytes += packed({y}, order) + packed<char>({9, 0, 0}) + packed({x}, order);
  }
  return bytes;
}

TEST_F(Ply, ReadsAllThreeEncodings) {
  expect_unit_square(mesh("a.ply", square_ply("4 0 1 2 3")));
  expect_unit_square(mesh(
      "a.ply", odd_ply_header("ascii") + "2 9 9 4 0 1 2 3\n9\n0 9 0 0\n0 9 0 1\n1 9 0 1\n1 9 0 0"));
  expect_unit_square(mesh("a.ply", odd_binary_ply(std::endian::little)));
  expect_unit_square(mesh("a.ply", odd_binary_ply(std::endian::big)));
}

TEST_F(Ply, RefusesEveryTruncationOfABinaryFile) {
  const std::string whole = odd_binary_ply(std::endian::little);
  for (std::size_t size = 0; size < whole.size(); size += 3) {
    EXPECT_REFUSED(mesh("a.ply", whole.substr(0, size)), "a.ply");
  }
}

TEST_F(Ply, NamesTheLineAndTheCause) {
  EXPECT_REFUSED(mesh("a.ply", square_ply("3 0 1 4")), "a.ply: line 14", "4 is out of range");
  EXPECT_REFUSED(mesh("a.ply", square_ply("3 0 1 1.5")), "line 14", "whole number");
  EXPECT_REFUSED(mesh("a.ply", square_ply("3 0 1 2\n3 0 2 3")), "line 15", "goes on");
}

TEST_F(Ply, ChecksItsHeader) {
  const auto cloud = [&](const std::string& count, const std::string& z) {
    return mesh("a.ply", "ply\nformat ascii 1.0\nelement vertex " + count +
                             "\nproperty float x\nproperty float y\n" + z + "\nend_header\n1 2 3");
  };
  EXPECT_EQ(cloud("1", "property float z").vertices, (std::vector<Point>{{1, 2, 3}}));
  EXPECT_REFUSED(cloud("999999999999", "property float z"), "promises 999999999999");
  EXPECT_REFUSED(cloud("1", "property float w"), "x, y and z");
  EXPECT_REFUSED(cloud("1", "property quad z"), "line 6", "'quad'");
  EXPECT_REFUSED(cloud("1", "property float z\nelement tristrips 1"), "tristrips",
                 "vertex_indices");
}

}  // namespace
}  // namespace taskdict
