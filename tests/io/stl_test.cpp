#include "fixture.hpp"

namespace taskdict {
namespace {

using Stl = FileTest;

std::string stl_facet(const std::string& a, const std::string& b, const std::string& c) {
  return "facet normal 0 0 1\n outer loop\n  vertex " + a + "\n  vertex " + b + "\n  VERTEX " + c +
         "\n endloop\nendfacet\n";
}

std::string binary_square_stl(std::string header, int count) {
  header.resize(80, ' ');
  return header + packed({count}) + packed<float>({0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 1, 0}) + "ab" +
         packed<float>({0, 0, 1, -0.F, 0, 0, 1, 1, 0, 0, 1, 0}) + "ab";
}

TEST_F(Stl, WeldsEqualPositionsAcrossSolids) {
  expect_unit_square(
      mesh("a.stl", "solid a\n" + stl_facet("0 0 0", "1 0 0", "1 1 0") + "endsolid\nsolid b\n" +
                        stl_facet("-0 0 0", "1.0 1e0 0", "0 1 0") + "endsolid b"),
      2);
}

TEST_F(Stl, ReadsBinaryWhateverItsHeaderSays) {
  for (const char* header : {"", "solid square\n", "\xFF\xFE"}) {
    expect_unit_square(mesh("a.stl", binary_square_stl(header, 2)), 2);
  }
  expect_unit_square(mesh("a.stl", binary_square_stl("solid", 2) + "\r\n"), 2);
}

TEST_F(Stl, NamesThePlaceAndTheCause) {
  EXPECT_REFUSED(mesh("a.stl", binary_square_stl("solid", 3)), "byte 84", "promises 3 triangles");
  EXPECT_REFUSED(mesh("a.stl", binary_square_stl("solid", 1)), "goes on");
  EXPECT_REFUSED(mesh("a.stl", "solid\n" + stl_facet("0 0 0", "1 0 0", "1 1 0")), "cut short");
  EXPECT_REFUSED(mesh("a.stl", "solid\n" + stl_facet("0 0 0", "inf 0 0", "1 1 0")), "line 5",
                 "not finite");
  EXPECT_REFUSED(mesh("a.stl", "solid\nvertex 0 0 0\nendloop\nendsolid"), "line 3", "1 vertices");
}

}  // namespace
}  // namespace taskdict
