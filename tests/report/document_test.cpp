#include "report/document.hpp"

#include "core/parallel.hpp"
#include "io/mesh/mesh_file.hpp"
#include "report/render.hpp"
#include "report/table.hpp"
#include "support/meshes.hpp"
#include "support/support.hpp"

namespace taskdict::report {
namespace {

Table small_table() {
  return {"Accuracy",
          "",
          {"method", "bits=16", "bits=32"},
          {{{"=ours", Figure{91.256, 0.5, 1, true}, Figure{-0.004}}},
           {{"theirs", std::monostate(), Figure{-2, -1, 2}}, true},
           {{"short", Figure{std::nan(""), 1}}}}};
}

Document small_document() {
  const TriangleMesh mesh = potato(1);
  MeshPicture coloured = {mesh, "atom 1", {}, std::vector(mesh.vertices.size(), 0.25F)};
  const Gallery gallery = {
      "Atoms", "", {{"cat", {coloured, {mesh, "grey", {}, {}}, coloured, {}}}}};
  const Plot plot = {"Loss", "step", "loss", Plot::Style::curves, {{"a", {1, 2}, {3, 4}, {}}}};
  return {"Title", "", {}, {{"One", {small_table(), plot, plot}}, {"Two", {gallery}}}, ""};
}

TEST(ReportTable, CsvKeepsNumbersAndGivesSpreadsAndQuotesTheirOwnColumns) {
  EXPECT_EQ(table_csv(small_table()), R"("method","bits=16","bits=16 sd","bits=32","quoted"
"'=ours",91.256,0.5,-0.004,0
"theirs",,,-2,1
"short",,,,0
)");
  EXPECT_EQ(table_csv({"", "", {"β"}, {}}), "\xEF\xBB\xBF\"β\"\n");
}

TEST(ReportTable, HtmlRoundsMarksAndGroups) {
  const std::string html = table_html(small_table());
  for (const char* part : {"<b>91.3</b>", "±&#8201;0.5", ">0.0<", ">−2.00<", ">quoted<",
                           R"(colspan="2"><span>bits<)", ">16</th>", ">32</th>"}) {
    EXPECT_THAT(html, testing::HasSubstr(part));
  }
  EXPECT_THAT(html, testing::Not(testing::HasSubstr(">nan")));
}

TEST(ReportFiles, AreListedAndNothingElseIsLeft) {
  const ScratchFolder folder;
  const std::vector<Path> files = write_report(small_document(), folder.path());
  EXPECT_THAT(files, testing::ElementsAre("report.html", "tables/accuracy.csv", "plots/loss.svg",
                                          "plots/loss-2.svg", "meshes/atoms-cat-atom-1.ply",
                                          "meshes/atoms-cat-atom-1-2.ply"));
  std::vector<Path> found;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder.path())) {
    if (!entry.is_directory()) found.push_back(entry.path().lexically_relative(folder.path()));
  }
  EXPECT_THAT(found, testing::UnorderedElementsAreArray(files));
}

TEST(ReportFiles, AColouredMeshReadsBack) {
  const ScratchFolder folder;
  const Path file = folder / write_report(small_document(), folder.path()).back();
  EXPECT_EQ(read_mesh(file).vertices, potato(1).vertices);
  EXPECT_EQ(read_mesh(file).triangles, potato(1).triangles);
  const std::string bytes = read_bytes(file);
  const Colour colour = mapped_colour(0.25F);
  EXPECT_EQ(bytes.substr(bytes.find("end_header\n") + 11 + 24, 7),
            std::string(colour.begin(), colour.end()) + std::string("\0\0\x80\x3E", 4));
}

TEST(ReportFiles, AreTheSameOnAnyNumberOfThreads) {
  const ScratchFolder folder;
  const int threads = thread_count();
  for (const int count : {1, 3}) {
    set_thread_count(count);
    write_report(small_document(), folder / std::to_string(count));
  }
  set_thread_count(threads);
  EXPECT_TRUE(read_bytes(folder / "1/report.html") == read_bytes(folder / "3/report.html"));
}

TEST(ReportFiles, AFolderThatCannotBeMadeIsNamed) {
  const ScratchFolder folder;
  const Path file = folder.write("taken", "");
  EXPECT_THAT([&] { write_report({}, file); }, IsRefusedWith("taken", "cannot write"));
}

}  // namespace
}  // namespace taskdict::report
