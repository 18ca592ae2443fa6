#include "report/shape_pictures.hpp"

#include <atomic>

#include "backend/cpu/cpu_backend.hpp"
#include "io/mesh/mesh_file.hpp"
#include "linalg/vectors.hpp"
#include "pipeline/shapes/loading.hpp"
#include "report/examples.hpp"
#include "support/meshes.hpp"
#include "support/support.hpp"

namespace taskdict::report {
namespace {

template <class Kind>
std::vector<Kind> blocks_in(const Section& section) {
  std::vector<Kind> found;
  for (const auto& block : section.blocks) {
    if (const auto* wanted = std::get_if<Kind>(&block)) found.push_back(*wanted);
  }
  return found;
}

BagModel quantiser(Matrix<float> centres) {
  BagModel model;
  model.options.dictionary.method = ShapeMethod::vq;
  model.dictionary = std::move(centres);
  return model;
}

// Descriptor files of two vertices, one at each of two centres, so that bag i is (wᵢ, 1 − wᵢ).
// Shape 5 lies among the wrong class.
TestedShapes shapes_on_a_line() {
  static constexpr std::array<float, 9> w = {.02F, .04F, .08F, .5F, .53F, .1F, .9F, .91F, .95F};
  const Matrix<float> centres(2, 2, {1, 0, 0, 1});
  TestedShapes tested;
  for (int i = 0; i < 9; ++i) {
    tested.shapes.push_back(
        {fmt::format("{}.npz", i), std::to_string(i), std::string(1, 'a' + i / 3)});
  }
  tested.load = [=](Index i) { return DescriptorSet{centres, {w[i], 1 - w[i]}}; };
  tested.models[ShapeMethod::vq] = quantiser(centres);
  return tested;
}

std::string column_of(const Table& table, std::size_t j) {
  std::string cells;
  for (const Table::Row& row : table.rows) cells += std::get<std::string>(row.cells[j]) + ' ';
  return cells;
}

TEST(ShapePictures, DescriptorFilesGiveTablesOfMatchesAndTheTripletsPlots) {
  const std::vector<Section> sections = illustrate_shapes(*make_cpu_backend(), shapes_on_a_line());
  ASSERT_EQ(sections.size(), 2U);
  const std::vector<Table> tables = blocks_in<Table>(sections[0]);
  ASSERT_EQ(tables.size(), 3U);
  EXPECT_EQ(tables[0].title, "Query 1, of class a");
  EXPECT_EQ(column_of(tables[0], 2), "0 2 5 3 4 ");
  EXPECT_EQ(column_of(tables[0], 5), "✓ right ✓ right ✗ wrong ✗ wrong ✗ wrong ");

  const std::vector<Plot> plots = blocks_in<Plot>(sections[1]);
  ASSERT_EQ(plots.size(), 5U);
  EXPECT_THAT(plots[3].lines[0].y, testing::ElementsAre(0, 1));
  EXPECT_NEAR(plots[4].lines[2].y[0], 0.5, 1e-6);
  EXPECT_EQ(plots[4].note, "d₊/d₋ = 0.08 / 0.92 = 0.09");
}

TEST(ShapePictures, TheChoiceOfQueriesTreatsMethodsAlike) {
  TestedShapes tested;
  Matrix<double> perfect(24, 1);
  for (int i = 0; i < 24; ++i) {
    tested.shapes.push_back({"", "", std::to_string(i % 3)});
    perfect(i, 0) = i % 3;
  }
  Matrix<double> flawed = perfect;
  flawed(13, 0) = 9;
  const auto backend = make_cpu_backend();
  for (const auto& [first, second] : {std::pair{perfect, flawed}, {flawed, perfect}}) {
    tested.bags = {{ShapeMethod::vq, first}, {ShapeMethod::supervised, second}};
    EXPECT_THAT(ExampleShapes(*backend, tested).spaced_queries(), testing::ElementsAre(12, 13, 14));
    EXPECT_EQ(ExampleShapes(*backend, tested).hardest_query(), 13);
  }
  tested.bags = {{ShapeMethod::vq, perfect}};
  EXPECT_EQ(ExampleShapes(*backend, tested).hardest_query(), std::nullopt);
}

TEST(ShapePictures, QueriesSearchOnlyTheDatabaseAndDistractorsAreNoClass) {
  TestedShapes tested = shapes_on_a_line();
  tested.shapes[7].label = tested.shapes[8].label = "";
  tested.queries = {0, 6, 7};
  tested.database = {8, 2, 4};
  const ExampleShapes examples(*make_cpu_backend(), tested);
  EXPECT_THAT(examples.spaced_queries(), testing::ElementsAre(0));
  EXPECT_EQ(examples.top_matches(ShapeMethod::vq, 0).size(), 3U);
  EXPECT_THAT(*examples.triplet(), testing::ElementsAre(0, 2, 4));
}

TEST(ShapePictures, AShapeIsLoadedOnceForAllMethodsAndNotAtAllForGivenBags) {
  TestedShapes tested = shapes_on_a_line();
  std::atomic<int> loads = 0;
  tested.load = [&, load = tested.load](Index i) { return ++loads, load(i); };
  tested.models[ShapeMethod::unsupervised].dictionary = Matrix<float>(2, 2, {1, 0, 0, 1});
  const auto backend = make_cpu_backend();
  tested.bags = ExampleShapes(*backend, tested).bags();
  EXPECT_EQ(loads, 9);
  illustrate_shapes(*backend, tested);
  EXPECT_EQ(loads, 9 + 3);
}

TEST(ShapePictures, WhatCannotBeShownIsLeftOut) {
  const auto backend = make_cpu_backend();
  EXPECT_TRUE(illustrate_shapes(*backend, {}).empty());
  TestedShapes tested = shapes_on_a_line();
  tested.shapes.resize(3);
  EXPECT_EQ(illustrate_shapes(*backend, tested).size(), 1U);
  tested.models.clear();
  EXPECT_TRUE(illustrate_shapes(*backend, tested).empty());
}

// Vertex 0 is in no triangle, and decimation takes most of the others out of the Shape.
TEST(ShapePictures, AtomsColourEveryVertexOfTheFileThatIsOnTheSurface) {
  const ScratchFolder folder;
  BagModel model = quantiser({});
  model.options.describe = brief_options();
  model.options.describe.spectrum.max_faces = 150;
  TestedShapes tested;
  for (int i = 0; i < 3; ++i) {
    TriangleMesh mesh = {{{9, 9, 9}}, {}};
    add_part(mesh, potato(2), 1, {});
    tested.shapes.push_back({folder / fmt::format("{}.off", i), "name", i < 2 ? "a" : "b"});
    write_bytes(tested.shapes[i].path, encode_off(mesh));
  }
  const auto backend = make_cpu_backend();
  const ShapeLoader loader = {model.options};
  const std::vector<ShapeRef> shapes = {{tested.shapes[0]}, {tested.shapes[1]}, {tested.shapes[2]}};
  tested.load = [&](Index i) { return loader.load({&shapes[i], 1}, {*backend}).at(0).shape; };
  const MeshDescription description = loader.describe({shapes.data(), 1}, {*backend}).at(0);
  model.dictionary = description.descriptors.select_rows(std::array<Index, 2>{1, 4});
  tested.models[ShapeMethod::vq] = model;

  const std::vector<Section> sections = illustrate_shapes(*make_cpu_backend(), tested);
  ASSERT_EQ(sections.size(), 3U);
  EXPECT_THAT(blocks_in<Gallery>(sections[0]).at(0).rows.at(0).pictures,
              testing::ElementsAre(testing::Field(&MeshPicture::mark, MeshPicture::Mark::query),
                                   testing::Field(&MeshPicture::mark, MeshPicture::Mark::right),
                                   testing::Field(&MeshPicture::mark, MeshPicture::Mark::wrong)));
  const std::vector<MeshPicture> atoms = blocks_in<Gallery>(sections[1]).at(0).rows.at(0).pictures;
  const auto& first = std::ranges::find(atoms, "atom 1", &MeshPicture::caption)->values;
  ASSERT_EQ(first.size(), 163U);
  ASSERT_LT(tested.load(0).descriptors.rows(), 100);
  EXPECT_TRUE(std::isnan(first[0]));
  for (Index i = 1; i < 163; ++i) {
    const auto distance = [&](Index atom) {
      return squared_distance(description.descriptors.row(i), model.dictionary.row(atom));
    };
    if (std::abs(distance(0) - distance(1)) < 1e-6) continue;
    EXPECT_EQ(first[i], distance(0) < distance(1) ? 1 : 0) << i;
  }
}

}  // namespace
}  // namespace taskdict::report
