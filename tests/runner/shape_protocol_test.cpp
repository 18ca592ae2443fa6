#include <set>

#include "baselines/shape_signatures.hpp"
#include "protocols/shape_search.hpp"
#include "protocols/shape_splits.hpp"
#include "support/support.hpp"

namespace taskdict {
namespace {

// Files named CLASS-MESH.off, each with so many listed copies.
ShapeFileSet named_files(int classes, int meshes, int copies = 0) {
  ShapeFileSet files;
  for (int i = 0; i < classes * meshes; ++i) {
    const std::string label = std::to_string(i % classes);
    const std::string name = fmt::format("{}-{}.off", label, i / classes);
    files.labelled.push_back({name, name, label});
    for (int k = 1; k <= copies; ++k) {
      const std::string copy = fmt::format("copy{}-{}", k, name);
      files.labelled.push_back({copy, copy, label, {name, "listed", k}});
    }
  }
  return files;
}

ShapeSplit split_by(const ShapeFileSet& files, const Words& assignments, Index number = 0) {
  return draw_shape_split(files, load_config({}, assignments), number);
}

ShapeRef shape(const std::string& name, const std::string& label, Provenance provenance = {}) {
  return {{name, name, label, std::move(provenance)}, {}};
}

}  // namespace

TEST(ShapeSplits, KeepEachMeshWithAllItsCopies) {
  for (int trial = 0; trial < 24; ++trial) {
    const bool by_classes = trial % 2 == 1;
    const ShapeFileSet files = named_files(6, 7, trial % 3);
    const ShapeSplit split =
        split_by(files,
                 {"augment.transformations=noise", "robustness.transformations=holes,scale",
                  "robustness.strengths=2,4", "split.validation=2", "split.train_per_class=3",
                  by_classes ? "split.train_classes=2" : "split.train_classes=0"},
                 trial);
    std::map<std::string, std::set<const void*>> parts;  // By mesh, or by class.
    std::set<std::string> names;
    for (const auto* part : {&split.train, &split.validation, &split.test}) {
      for (const ShapeRef& shape : *part) {
        const std::size_t dash = shape.name.starts_with("copy") ? shape.name.find('-') + 1 : 0;
        parts[shape.name.substr(dash, by_classes ? 1 : 3)].insert(part);
        EXPECT_TRUE(names.insert(shape.name).second) << shape.name;
      }
    }
    EXPECT_THAT(parts, testing::SizeIs(by_classes ? 6 : 42));
    EXPECT_THAT(parts, testing::Each(testing::Pair(testing::_, testing::SizeIs(1))));
    EXPECT_EQ(split.train.size(), (by_classes ? 14 : 18) * (1 + trial % 3 + 3));
    EXPECT_EQ(split.test.size(), (by_classes ? 14 : 12) * (1 + trial % 3 + 4));
  }
}

TEST(ShapeSplits, SearchDistractorsAndNeverTrainOnThem) {
  ShapeFileSet files = named_files(2, 8);
  files.distractors = {{"far/0-0.off", "far/0-0.off", ""}};
  const ShapeSplit split = split_by(files, {"data.distractors=far", "split.validation=2"});
  EXPECT_EQ(split.train.size(), 8);
  for (const auto* part : {&split.validation, &split.test}) {
    ASSERT_EQ(part->size(), 5);
    EXPECT_EQ(part->back().name, "far/0-0.off");
    EXPECT_EQ(part->back().label, "");
  }
}

TEST(ShapeSplits, AreRefusedWhenTheyCannotServe) {
  const auto drawing = [](const ShapeFileSet& files, const Words& assignments) {
    return [=] { split_by(files, assignments); };
  };
  EXPECT_THAT(drawing(named_files(1, 9), {}), IsRefusedWith("one class"));
  EXPECT_THAT(drawing(named_files(3, 2, 5), {}), IsRefusedWith("keeps for testing"));
  EXPECT_THAT(drawing(named_files(3, 1, 5), {"run.methods=shapedna"}), IsRefusedWith("not copies"));
  EXPECT_THAT(drawing(named_files(3, 7), {"split.validation=2"}), IsRefusedWith("to spare"));
  EXPECT_THAT(drawing(named_files(3, 7), {"split.train_classes=2"}), IsRefusedWith("2 to test"));
  EXPECT_THAT(drawing(named_files(3, 7), {"split.train_classes=1"}), IsRefusedWith("raise split"));
  EXPECT_THAT(drawing({}, {"split.validation=1"}), IsRefusedWith("split.validation", "at least 2"));
  EXPECT_THAT(drawing({}, {"augment.strengths=[6]"}), IsRefusedWith("augment.strengths", "1 to 5"));
  EXPECT_THAT(drawing({}, {"robustness.strengths=[2, 2]"}), IsRefusedWith("different"));

  ShapeFileSet files = named_files(2, 6, 1);
  files.labelled[0].path = "0-0.npz";
  EXPECT_THAT(drawing(files, {"run.methods=shapedna"}), IsRefusedWith("shapedna needs meshes"));
  EXPECT_THAT(drawing(files, {"augment.transformations=holes"}),
              IsRefusedWith("augment.", "meshes"));
  files.labelled[1].label = "1";
  EXPECT_THAT(drawing(files, {}), IsRefusedWith("0-0.off and copy1-0-0.off", "different classes"));
}

TEST(ShapeSearch, PassesOverTheQuerysOwnMeshAndCountsDistractorsAgainstIt) {
  const std::vector<ShapeRef> shapes = {shape("a", "cat"), shape("a1", "cat", {"a", "holes", 1}),
                                        shape("far", ""),  shape("farther", ""),
                                        shape("b", "cat"), shape("c", "dog")};
  Matrix<double> places(6, 1);
  std::ranges::copy(std::vector{0.0, 0.1, 1.0, 2.0, 3.0, 9.0}, places.data());
  const ShapeSearch search(shapes, places, Metric::l1);
  EXPECT_THAT(search.queries(), testing::ElementsAre(1));
  EXPECT_DOUBLE_EQ(search.score(search.queries()).scores.map, 1.0 / 3);
  EXPECT_EQ(search.nearest(1, 9).size(), 4);
  EXPECT_EQ(search.nearest(1, 1).at(0).sample, 2);
  EXPECT_THAT(search.queries_where([](auto&) { return true; }), testing::ElementsAre(0, 1, 4, 5));
}

TEST(ShapeBaselines, MatchSumsDoneByHand) {
  Matrix<float> descriptors(2, 2);
  descriptors(0, 0) = descriptors(1, 1) = 1;
  const DescribedShape one = {{descriptors, {0.25, 0.75}}, {0, 2, 6, 12, 20}};
  const DescribedShape two_pieces = {{descriptors, {0.5, 0.5}}, {0, 0, 1, 4, 9}};
  const std::vector<const DescribedShape*> shapes = {&one, &two_pieces};
  EXPECT_THAT(mean_descriptors(shapes).values(), testing::ElementsAre(0.25, 0.75, 0.5, 0.5));
  EXPECT_THAT(shape_dna(shapes, 2).values(), testing::ElementsAre(2, 3, 1, 2));
  const DescribedShape dust = {{descriptors, {0.5, 0.5}}, {0, 0, 0, 0, 0}};
  const std::vector<const DescribedShape*> uneven = {&one, &two_pieces, &dust};
  EXPECT_THAT(shape_dna(uneven, 50).values(),
              testing::ElementsAre(2, 3, 4, 5, 1, 2, 3, 3, 0, 0, 0, 0));
}

}  // namespace taskdict
