#include "fixture.hpp"

namespace taskdict {
namespace {

using Obj = FileTest;

std::string square_obj(const std::string& faces) {
  return "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n" + faces;
}

TEST_F(Obj, ReadsEverySpellingOfAFace) {
  for (const char* face : {"f 1 2 3 4", "f 1/9 2/9/9 3//9 4//\r\n", "f -4 -3 -2 -1 # last",
                           "f 1 2 \\\n 3 4", "mtllib no.mtl\nvt 0 0\nvn 0 0 1\nl 1 2\nf 1 2 3 4"}) {
    SCOPED_TRACE(face);
    expect_unit_square(mesh("a.obj", square_obj(face)));
  }
}

TEST_F(Obj, CountsNegativeIndicesFromTheLatestVertex) {
  expect_unit_square(
      mesh("a.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0 1\nf -3 -2 -1\no b\nv 0 1 0 .5 .5 .5\nf 1 -2 -1"),
      2);
}

TEST_F(Obj, AcceptsAFaceBeforeItsVertices) {
  expect_unit_square(mesh("a.obj", "f 1 2 3 4\n" + square_obj("")));
}

TEST_F(Obj, KeepsUnusedVerticesAndEveryDigit) {
  const TriangleMesh read = mesh("a.obj", "v 1234567.000000001 0 0\n" + square_obj("f 5 4 3"));
  EXPECT_EQ(read.vertices.at(0)[0], 1234567.000000001);
  EXPECT_EQ(read.triangles, (std::vector<Triangle>{{4, 3, 2}}));
}

TEST_F(Obj, NamesTheLineAndTheCause) {
  EXPECT_REFUSED(mesh("a.obj", square_obj("f 0 1 2")), "a.obj: line 5", "numbered from 1");
  EXPECT_REFUSED(mesh("a.obj", square_obj("f 1 2 5")), "line 5", "5 is out of range");
  EXPECT_REFUSED(mesh("a.obj", square_obj("f 1 2 -5")), "line 5", "-5 is out of range");
  EXPECT_REFUSED(mesh("a.obj", square_obj("f 1 2 3x")), "line 5", "'3x'");
  EXPECT_REFUSED(mesh("a.obj", square_obj("f 1 2")), "line 5", "has 2 corners");
  EXPECT_REFUSED(mesh("a.obj", square_obj("v 1 0 -1.#IND\nf 1 2 5")), "line 5", "not finite");
  EXPECT_REFUSED(mesh("a.obj", square_obj("v 1 2")), "line 5", "end of the line");
  EXPECT_REFUSED(mesh("a.obj", "<html>"), "not an OBJ mesh");
}

}  // namespace
}  // namespace taskdict
