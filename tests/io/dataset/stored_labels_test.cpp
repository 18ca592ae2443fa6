// Labels that come with the features, or as names in a binary file.
#include "fixture.hpp"
#include "io/archive.hpp"
#include "io/dataset/feature_set.hpp"

namespace taskdict {
namespace {

class StoredLabels : public FolderTest {
 protected:
  FeatureSet read(const FeatureFiles& files) const {
    return read_feature_set(folder.path(), files);
  }
  auto reading(const FeatureFiles& files) const {
    return [=, this] { read(files); };
  }
};

TEST_F(StoredLabels, OfLibsvmServeUnlessThereAreOthers) {
  folder.write("svm", "2 1:1\n-1.0 2:1\n2 1:1\n");
  for (const char* labels : {"labels.txt", "svm", "./svm"}) {
    EXPECT_THAT(read({"svm", labels, ""}).targets.names, ElementsAre("-1", "2")) << labels;
  }
  EXPECT_THAT(read({"svm", "labels.txt", "svm"}).targets.scores, ElementsAre(2, -1, 2));
  EXPECT_EQ(read({"svm", "", ""}).targets.kind, TargetKind::none);
  EXPECT_THAT(reading({"svm", "mistyped.txt", ""}), IsRefusedWith("mistyped.txt: no such file"));

  folder.write("labels.txt", "a\nb\nb");
  EXPECT_THAT(read({"svm", "labels.txt", ""}).targets.names, ElementsAre("a", "b"));
  folder.write("labels.txt", "a\nb");
  EXPECT_THAT(reading({"svm", "labels.txt", ""}), IsRefusedWith("2 samples", "3 x 2"));
}

TEST_F(StoredLabels, MayBeSeveralButNotMissing) {
  folder.write("svm", "1,2 1:1\n1:1 2:1\n2 1:1\n");
  EXPECT_EQ(read({"svm", "svm", ""}).targets.labels, (LabelLists{{0, 1}, {}, {1}}));
  EXPECT_THAT(reading({"svm", "", "svm"}), IsRefusedWith("score of sample 1", "'1,2'"));
  folder.write("svm", "1 1:1\n1:1 2:1\n2 1:1\n");
  EXPECT_THAT(reading({"svm", "svm", ""}), IsRefusedWith("sample 2", "no label"));
}

TEST_F(StoredLabels, AsStringsTurnTheFeatures) {
  std::string names = encode_npy(Matrix<std::uint8_t>(3, 1, {'b', 'a', 'b'}));
  names.replace(names.find("|u1"), 3, "|S1");
  write_archive(folder / "a.npz", {{"x.npy", encode_npy(Matrix<float>(2, 3))}, {"y.npy", names}});
  const FeatureSet set = read({"a.npz", "a.npz:y", ""});
  EXPECT_EQ(set.features.rows(), 3);
  EXPECT_THAT(set.targets.classes(), ElementsAre(1, 0, 1));
}

TEST_F(StoredLabels, SayWhenTheyCannotShowTheOrientation) {
  folder.write("features.npy", encode_npy(Matrix<float>(2, 2)));
  folder.write("labels.txt", "a\nb");
  EXPECT_EQ(read({}).features.rows(), 2);
  folder.write("labels.txt", "a\nb\na\na");
  EXPECT_THAT(reading({}), IsRefusedWith("neither its rows nor its columns"));

  folder.write("features.npy", encode_npy(Matrix<float>(5, 2)));
  folder.write("wide.npy", encode_npy(Matrix<float>(2, 3, {1, 0, 1, 0, 1, 0})));
  EXPECT_EQ(read({"features.npy", "wide.npy", ""}).targets.labels, (LabelLists{{0, 2}, {1}}));
}

TEST_F(StoredLabels, WithDecimalCommasAreNotTakenForPairs) {
  folder.write("features.npy", encode_npy(Matrix<float>(3, 5)));
  folder.write("labels.txt", "1,0\n2,0\n1,0");
  EXPECT_THAT(reading({}), IsRefusedWith("labels.txt: line 1", "commas mark decimals"));
  for (const char* scores : {"0,5\n1,25\n2,5", "0,5\n1\n2,5"}) {
    folder.write("s.txt", scores);
    EXPECT_THAT(reading({.scores = "s.txt"}), IsRefusedWith("s.txt", "commas mark decimals"));
  }
}

}  // namespace
}  // namespace taskdict
