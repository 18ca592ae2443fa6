// Small files, spelled out in the tests.
#pragma once

#include <gtest/gtest.h>
// It needs GoogleTest first.
#include <rapidcheck/gtest.h>

#include <functional>

#include "io/array/matrix_file.hpp"
#include "io/mesh/mesh_file.hpp"
#include "spelling.hpp"
#include "support/support.hpp"

namespace taskdict {

using testing::ElementsAre;
using testing::IsEmpty;

class FileTest : public testing::Test {
 protected:
  TriangleMesh mesh(const Path& name, std::string_view bytes) const {
    return read_mesh(folder.write(name, bytes));
  }
  Matrix<double> matrix(const Path& name, std::string_view bytes) const {
    return read_matrix<double>(folder.write(name, bytes));
  }

  ScratchFolder folder;
};

/// Expects an InputError whose message has all the parts.
#define EXPECT_REFUSED(call, ...) expect_refused([&] { call; }, {__VA_ARGS__}, __FILE__, __LINE__)

/// Not a template, so that hundreds of uses compile quickly.
inline void expect_refused(const std::function<void()>& call,
                           std::initializer_list<std::string_view> parts, const char* file,
                           int line) {
  const testing::ScopedTrace trace(file, line, "");
  try {
    call();
    ADD_FAILURE() << "accepted";
  } catch (const InputError& error) {
    for (const auto part : parts) EXPECT_THAT(error.what(), testing::HasSubstr(std::string(part)));
  }
}

/// The mesh that most tests spell in one way or another.
inline void expect_unit_square(const TriangleMesh& mesh, Index stored_faces = 1) {
  EXPECT_EQ(mesh.vertices, (std::vector<Point>{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}}));
  EXPECT_EQ(mesh.triangles, (std::vector<Triangle>{{0, 1, 2}, {0, 2, 3}}));
  EXPECT_EQ(mesh.stored_faces, stored_faces);
}

inline Matrix<double> one_to_six() {
  return {2, 3, {1, 2, 3, 4, 5, 6}};
}

}  // namespace taskdict
