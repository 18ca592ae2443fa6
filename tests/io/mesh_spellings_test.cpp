// What holds for all mesh formats alike.
#include "fixture.hpp"
#include "io/mesh/mesh_builder.hpp"

namespace taskdict {
namespace {

using MeshSpellings = FileTest;

std::string as_windows_saves(std::string_view text) {
  std::string saved = "\xEF\xBB\xBF";
  for (const char letter : text) saved.append(letter == '\n' ? "\r" : "").push_back(letter);
  return saved;
}

std::string counted_ply(std::string_view format, Index vertices, Index faces) {
  return fmt::format(
      "ply\nformat {} 1.0\nelement vertex {}\nproperty float x\nproperty float y\n"
      "property float z\nelement face {}\nproperty list uchar int vertex_indices\nend_header\n"
      "0 0 0\n1 0 0\n1 1 0\n0 1 0\n3 0 1 2\n3 0 2 3\n",
      format, vertices, faces);
}

TEST_F(MeshSpellings, EveryTextFormatReadsAsWindowsSavesIt) {
  const std::vector<std::pair<std::string, std::string>> files = {
      {"OFF",
       "NOFF\n4 2 0\n0 0 0 0 0 1\n1 0 0 0 0 1\n1 1 0 0 0 1\n0 1 0 0 0 1\n3 0 1 2\n3 0 2 3\n"},
      {"OBJ", "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3\nf 1 3 4\n"},
      {"PLY", counted_ply("ascii", 4, 2)},
      {"STL",
       "solid\nvertex 0 0 0\nvertex 1 0 0\nvertex 1 1 0\nendloop\n"
       "vertex 0 0 0\nvertex 1 1 0\nvertex 0 1 0\nendloop\nendsolid\n"},
      {"VERT", "0 0 0\n1 0 0\n1 1 0\n0 1 0\n"}};
  const Path stem = "mes numérisations/carré n° 1.x";
  folder.write(Path(stem).replace_extension("Tri"), as_windows_saves("1 2 3\n1 3 4\n"));
  for (const auto& [extension, text] : files) {
    SCOPED_TRACE(extension);
    expect_unit_square(mesh(Path(stem).replace_extension(extension), as_windows_saves(text)), 2);
  }
}

TEST_F(MeshSpellings, BinaryOffPassesOverWhatItsKeywordAnnounces) {
  for (const auto& [keyword, extras] : {std::pair{"N", 3}, {"C", 4}, {"CN", 7}, {"STCN", 9}}) {
    std::string bytes = fmt::format("{}OFF BINARY\n{}", keyword, packed({4, 1, 0}));
    for (const auto& [x, y] : {std::pair{0.F, 0.F}, {1, 0}, {1, 1}, {0, 1}}) {
      bytes.append(packed({x, y, 0.F})).append(4UL * extras, '?');
    }
    expect_unit_square(mesh("a.off", bytes.append(packed({4, 0, 1, 2, 3}))));
  }
}

// Memory for any of these counts could not be had.
TEST_F(MeshSpellings, HugePromisesAreRefusedAtTheHeader) {
  constexpr Index huge = 4'000'000'000'000'000'000;
  EXPECT_REFUSED(mesh("a.off", fmt::format("OFF\n{} 0 0\n0 0 0\n", huge)), "line 2", "promises");
  EXPECT_REFUSED(mesh("a.off", fmt::format("OFF\n1 {} 0\n0 0 0\n", huge)), "line 2", "promises");
  EXPECT_REFUSED(mesh("a.off", "OFF BINARY\n" + packed({0, 0x7F7F7F7F, 0})), "promises");
  for (const char* format : {"ascii", "binary_little_endian", "binary_big_endian"}) {
    EXPECT_REFUSED(mesh("a.ply", counted_ply(format, huge, 2)), "line 9", "promises");
    EXPECT_REFUSED(mesh("a.ply", counted_ply(format, 2, huge)), "line 9", "promises");
  }
  EXPECT_REFUSED(mesh("a.stl", std::string(80, ' ') + packed({0xFFFFFF00U})), "promises");
}

TEST(MeshLimits, AreNamedWhenPassed) {
  const TextScanner text("", "a.off");
  EXPECT_EQ(MeshBuilder(text, 200'000'000).vertices_so_far(), 0);
  EXPECT_REFUSED(MeshBuilder(text, 200'000'001), "a.off", "limit of 200000000");
}

}  // namespace
}  // namespace taskdict
