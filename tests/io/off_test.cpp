#include "fixture.hpp"

namespace taskdict {
namespace {

using Off = FileTest;

constexpr std::string_view square_off_vertices = "0 0 0\n1 0 0\n1 1 0\n0 1 0\n";

std::string square_off(const std::string& header, std::string_view faces = "4 0 1 2 3\n") {
  return std::string(header).append(square_off_vertices).append(faces);
}

std::string binary_square_off(std::endian order) {
  return "OFF BINARY\n" + packed({4, 1, 0}, order) +
         packed<float>({0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0}, order) +
         packed({4, 0, 1, 2, 3}, order);
}

TEST_F(Off, ReadsEverySpellingOfTheHeader) {
  for (const char* header : {"OFF\n4 1 0\n", "OFF4 1 0\n", "OFF 4 1\n", "4 1 0\n",
                             "# a\n\n OFF # b\n#c\n4\t1 4\n", "\xEF\xBB\xBFOFF\n4 1 0\n"}) {
    SCOPED_TRACE(header);
    expect_unit_square(mesh("a.off", square_off(header)));
  }
}

TEST_F(Off, ReadsOtherLineEndsAndDecodesNothing) {
  expect_unit_square(
      mesh("a.off", "OFF\r\n4 1 0\r\n0 0 0\r\n1 0 0\r\n1 1 0\r\n0 1 0\r\n4 0 1 2 3"));
  expect_unit_square(mesh("a.off", "OFF\r4 1 0\r0 0 0\r+1. 0 0\r1e0 1 0\r0 1 0\r4 0 1 2 3\r"));
  expect_unit_square(mesh("a.off", square_off("OFF # caf\xE9 \xEA\xEE\xF8\n4 1 0\n")));
  EXPECT_REFUSED(mesh("a.off", utf16(u"OFF\n0 0 0\n")), "a.off", "save the mesh as UTF-8");
}

TEST_F(Off, PassesOverColoursAndNormals) {
  const std::string body = "\n4 1 0\n0 0 0 9 9 9\n1 0 0 9 9 9\n1 1 0 9 9 9\n0 1 0 9 9 9\n";
  for (const char* keyword : {"COFF", "NOFF", "STCNOFF"}) {
    expect_unit_square(mesh("a.off", keyword + body + "4 0 1 2 3 .5 .5 .5"));
  }
}

TEST_F(Off, ReadsBothBinaryDialects) {
  expect_unit_square(mesh("pmp.off", binary_square_off(std::endian::little)));
  expect_unit_square(mesh("geomview.off", binary_square_off(std::endian::big) +
                                              packed({3, 0, 0, 0}, std::endian::big)));
}

TEST_F(Off, CountsPointsAndEdgesAsFacesWithNoTriangles) {
  expect_unit_square(mesh("a.off", square_off("OFF 4 3 0\n", "1 0\n2 0 1\n4 0 1 2 3")), 3);
  EXPECT_THAT(mesh("a.off", square_off("OFF 4 0 0\n", "")).triangles, IsEmpty());
}

TEST_F(Off, NamesTheLineAndTheCause) {
  const std::string header = "OFF\n4 1 0\n";
  EXPECT_REFUSED(mesh("a.off", square_off(header, "3 0 1 4")), "a.off: line 7",
                 "4 is out of range");
  EXPECT_REFUSED(mesh("a.off", square_off(header, "3 0 1 -1")), "line 7", "-1 is out of range");
  EXPECT_REFUSED(mesh("a.off", square_off(header, "3 0 1")), "line 7", "end of the line");
  EXPECT_REFUSED(mesh("a.off", square_off(header, "")), "cut short", "0 of 1 faces");
  EXPECT_REFUSED(mesh("a.off", square_off(header, "3 0 1 2\n3 0 2 3")), "line 8", "goes on");
  EXPECT_REFUSED(mesh("a.off", "OFF\n1 1 0\n0 nan 0\n3 0 0 0\n"), "line 3", "not finite");
  EXPECT_REFUSED(mesh("a.off", "OFF\n1 0 0\n0 1,5,0\n"), "line 3", "'1,5,0'");
  EXPECT_REFUSED(mesh("a.off", "4OFF\n1 0 0\n0 0 0 1\n"), "line 1", "'4OFF'");
}

TEST_F(Off, RefusesCountsThatCannotFit) {
  EXPECT_REFUSED(mesh("a.off", square_off("OFF 2000000000 1 0\n")), "promises 2000000000 vertices");
  EXPECT_REFUSED(mesh("a.off", square_off("OFF 4 -1 0\n")), "negative");
  EXPECT_REFUSED(mesh("a.off", binary_square_off(std::endian::little).substr(0, 40)), "byte 23",
                 "promises 4 vertices");
}

}  // namespace
}  // namespace taskdict
