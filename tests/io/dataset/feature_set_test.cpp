#include "io/dataset/feature_set.hpp"

#include "fixture.hpp"
#include "io/spelling.hpp"

namespace taskdict {
namespace {

class FeatureFolder : public FolderTest {
 protected:
  FeatureSet read(const std::string& name, std::string_view labels, Index samples = 4) const {
    folder.write("features.npy", encode_npy(Matrix<float>(samples, 7)));
    folder.write(name, labels);
    return read_feature_set(folder.path(), {.labels = name, .scores = ""});
  }
  TargetSet text(std::string_view labels, Index samples = 4) const {
    return read("labels.txt", labels, samples).targets;
  }
  TargetSet array(const Matrix<float>& labels) const {
    return read("labels.npy", encode_npy(labels)).targets;
  }
  auto reading(const std::string& labels, Index samples = 4) const {
    return [=, this] { text(labels, samples); };
  }
};

TEST_F(FeatureFolder, ReadsClassesHoweverTheyAreSaved) {
  for (const char* labels : {
           "sea+lion\nbig cat\nbig cat\nsea+lion\n",
           "\xEF\xBB\xBF sea+lion \r\nbig cat\t\r\n\r\n\"big cat\"\r\nsea+lion\r\n\r\n",
           "Label\nsea+lion\nbig cat\nbig cat\nsea+lion",
           "sea+lion,\nbig cat,\nbig cat,big cat\nsea+lion,",
           "id;class\n1;sea+lion\n2;big cat\n3;big cat\n4;sea+lion",
           "big cat,sea+lion\n0,1\n1,0\n1,0\n0,1",
           ",sea+lion,big cat\n0,1,0\n1,0,1\n2,0,1\n3,1,0",
       }) {
    const TargetSet targets = text(labels);
    EXPECT_EQ(targets.kind, TargetKind::classes) << labels;
    EXPECT_EQ(targets.names, (Strings{"big cat", "sea+lion"})) << labels;
    EXPECT_EQ(targets.labels, (LabelLists{{1}, {0}, {0}, {1}})) << labels;
  }
  EXPECT_EQ(text({"\xFF\xFEz\0\n\0\xE9\0", 8}, 2).names, (Strings{"z", "é"}));
  EXPECT_EQ(text("class,room\nclass\nroom\nroom").names, (Strings{"class", "room"}));
}

TEST_F(FeatureFolder, TakesEmptyLinesAmongLabelSetsForSamples) {
  for (const char* labels :
       {"\nsky, sea\nsea\n\n", "\r\nsea,sky\r\nsea\r\n\r\n\r\n", "labels\n\nsky,sea\nsea\n\n",
        "id,labels\n1,\n2,\"sky,sea\"\n3,sea\n4,"}) {
    const TargetSet targets = text(labels);
    EXPECT_EQ(targets.kind, TargetKind::label_sets) << labels;
    EXPECT_EQ(targets.names, (Strings{"sea", "sky"})) << labels;
    EXPECT_EQ(targets.labels, (LabelLists{{}, {0, 1}, {0}, {}})) << labels;
  }
  EXPECT_EQ(text("a,b\n\nb\n", 2).labels, (LabelLists{{0, 1}, {1}}));
  EXPECT_EQ(text("0,1\n2,1\n1,3\n0,2").labels, (LabelLists{{0, 1}, {1, 2}, {1, 3}, {0, 2}}));
}

TEST_F(FeatureFolder, OrdersNamesNaturally) {
  EXPECT_EQ(text("c10\n10\nc2\n-1\n9\nc02\nb\n-2", 8).names,
            (Strings{"-2", "-1", "9", "10", "b", "c02", "c2", "c10"}));
}

TEST_F(FeatureFolder, ReadsClassNumbers) {
  for (const TargetSet& targets :
       {array({4, 1, {10, 2, 2, 0}}), array({1, 4, {10, 2, 2, 0}}), text("10 2 2 0"),
        text("10,2,2,0"), text("1.0e+01\n2.0e+00\n2.0e+00\n0.0e+00")}) {
    EXPECT_EQ(targets.names, (Strings{"0", "2", "10"}));
    EXPECT_THAT(targets.classes(), ElementsAre(2, 1, 1, 0));
  }
}

TEST_F(FeatureFolder, ReadsIndicatorsInEitherOrientation) {
  const Matrix<float> ones(4, 3, {1, 0, 1, 0, 0, 0, 0, 0, 1, 1, 0, 0});
  for (const TargetSet& targets :
       {array(ones), array(ones.transposed()), text("1 -1 1\n-1 -1 -1\n-1 -1 1\n1 -1 -1"),
        text("1,0,0,1\n0,0,0,0\n1,0,1,0")}) {
    EXPECT_EQ(targets.kind, TargetKind::label_sets);
    EXPECT_EQ(targets.matrix(), ones);
  }
  EXPECT_EQ(array({4, 2, {1, 0, 0, 1, 0, 1, 1, 0}}).kind, TargetKind::classes);
  EXPECT_THAT(reading("1 0\n0 1\n0 2\n1 0"), IsRefusedWith("row 3, column 2", "is 2"));
}

TEST_F(FeatureFolder, TurnsFeaturesOnlyIfTheLabelsShowIt) {
  const Matrix<float> stored(2, 3, {1, 2, 3, 4, 5, 6});
  folder.write("features.npy", encode_npy(stored));
  folder.write("labels.txt", "a\nb\na\n");
  EXPECT_EQ(read_feature_set(folder.path(), {}).features, stored.transposed());
  folder.write("labels.txt", "a\nb\n\n");
  EXPECT_EQ(read_feature_set(folder.path(), {}).features, stored);
}

TEST_F(FeatureFolder, ReadsScoresOrNothing) {
  folder.write("features.npy", encode_npy(Matrix<float>(3, 2)));
  folder.write("s.csv", "score\n0.5\n-2\n7\n");
  const TargetSet scores = read_feature_set(folder.path(), {.scores = "s.csv"}).targets;
  EXPECT_EQ(scores.kind, TargetKind::scores);
  EXPECT_THAT(scores.scores, ElementsAre(0.5, -2, 7));
  EXPECT_EQ(read_feature_set(folder.path(), {.labels = "", .scores = ""}).targets.kind,
            TargetKind::none);
  EXPECT_THAT([&] { read_feature_set(folder.path(), {.scores = "features.npy"}); },
              IsRefusedWith("one row or one column", "3 x 2"));
}

TEST_F(FeatureFolder, ExplainsCountsThatDisagree) {
  EXPECT_THAT(reading("a\nb\na"),
              IsRefusedWith("labels.txt", "3 samples", "features.npy is 4 x 7"));
  EXPECT_THAT(reading("a\nb\n\na"), IsRefusedWith("line 3 is empty"));
  EXPECT_THAT(reading("a,b\n\na\n"), IsRefusedWith("3 samples"));
  EXPECT_THAT(reading("species\na\nb\na\nb"), IsRefusedWith("if 'species' is a header"));
  EXPECT_THAT(reading("\n"), IsRefusedWith("no labels"));
  EXPECT_THAT(reading("label\n"), IsRefusedWith("0 samples"));
  EXPECT_THAT(reading("1\ta\n2\tb\n3\ta\n4\tb"), IsRefusedWith("which of 2 columns"));
}

TEST_F(FeatureFolder, RefusesIdsAndScoresAsLabels) {
  std::string ids;
  std::string scores;
  for (int i = 0; i < 30; ++i) {
    ids += fmt::format("{}.jpg,cat\n", i);
    scores += fmt::format("{}.5\n", i % 25);
  }
  EXPECT_THAT(reading(ids, 30), IsRefusedWith("a label of its own", "id,label"));
  EXPECT_THAT(reading(scores, 30), IsRefusedWith("look like scores", "data.scores"));
}

TEST_F(FeatureFolder, SaysWhatItHoldsWhenAFileIsMissing) {
  const auto with = [&](const FeatureFiles& files) {
    return [=, this] { read_feature_set(folder.path(), files); };
  };
  folder.write("x.csv", "1,2\n");
  folder.write("more/y.txt", "a\n");
  EXPECT_THAT(with({}), IsRefusedWith("features.npy", "holds more/, x.csv", "data.features"));
  EXPECT_THAT(with({"x.csv", "y.mat:y", ""}), IsRefusedWith("y.mat: no such file", "data.labels"));
  EXPECT_THAT(with({"x.csv", "", "s.txt"}), IsRefusedWith("s.txt", "data.scores"));
  EXPECT_THAT([&] { read_feature_set(folder / "x.csv", {}); }, IsRefusedWith("not a folder"));
}

TEST_F(FeatureFolder, ReadsFeaturesAndLabelSetsFromOneMatFile) {
  write_mat_file(
      folder / "a.mat", MAT_FT_MAT5, MAT_COMPRESSION_ZLIB,
      {mat::reals("data", 3, {1, 2, 3, 4, 5, 6}), mat::reals("target", 2, {1, 1, -1, 1, 1, -1})});
  const FeatureSet set = read_feature_set(folder.path(), {"a.mat:data", "a.mat:target", ""});
  EXPECT_EQ(set.features, Matrix<float>(3, 2, {1, 4, 2, 5, 3, 6}));
  EXPECT_EQ(set.targets.labels, (LabelLists{{0, 1}, {1}, {0}}));
}

TEST_F(FeatureFolder, ReadsMirflickr) {
  REQUIRE_SHARED_DATA();
  const FeatureSet set = read_feature_set(shared_path("data/mirflickr"),
                                          {"mirflickr.mat:data", "mirflickr.mat:target", ""});
  EXPECT_EQ(set.features.rows(), 5000);
  EXPECT_EQ(set.targets.names.size(), 7U);
  const auto has_two = [](const std::vector<int>& own) { return own.size() == 2; };
  EXPECT_EQ(std::ranges::count_if(set.targets.labels, has_two), 2964);
}

}  // namespace
}  // namespace taskdict
