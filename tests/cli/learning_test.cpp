// From a folder of meshes to ranked results.
#include "cli/program.hpp"

namespace taskdict {

class Learning : public Program {
 protected:
  Learning() {
    ask("figures --out figures --identities 3 --poses 4");
    folder.write("brief.toml",
                 "mesh.eigenpairs = 30\ndictionary = {atoms = 12, samples = 3000, iterations = 5}\n"
                 "training.adam.steps = 6\nsplit = {count = 2, train_per_class = 2}\n");
  }

  std::string bytes(const std::string& name) const { return read_bytes(folder / name); }
};

TEST_F(Learning, RunWritesResultsThatItsOwnFilesReproduce) {
  const auto metrics = ask("run brief.toml --data figures --out out --seed 5 --device cpu");
  EXPECT_EQ(nlohmann::json::parse(bytes("out/metrics.json")), metrics);
  EXPECT_EQ(metrics["seed"], 5);
  ASSERT_EQ(metrics["results"].size(), 3 * 6);
  EXPECT_THAT(bytes("out/rankings/vq-split1.csv"),
              testing::StartsWith("query,rank,match,distance,relevant\n\"figure00"));

  // The stored model, on the stored split, gives the stored score.
  std::string files;
  std::string labels;
  const auto splits = nlohmann::json::parse(bytes("out/splits.json"));
  for (const std::string name : splits[1]["test"]) {
    files += " figures/" + name;
    labels += name.substr(0, name.find('-')) + "\n";
  }
  folder.write("labels.txt", labels);
  ask("encode out/models/unsupervised-split2.model --out bags.npy" + files);
  const auto& stored = metrics["results"][6];
  ASSERT_EQ(stored["method"], "unsupervised");
  EXPECT_EQ(ask("evaluate bags.npy --labels labels.txt")["map"], stored["values"][1]);

  // The resolved config repeats the run, which replaces nothing unasked.
  EXPECT_THAT(refusal("run out/config.toml --data figures --out out"), Says("--overwrite"));
  EXPECT_EQ(ask("run out/config.toml --data figures --device cpu")["results"], metrics["results"]);
  EXPECT_TRUE(exists(folder / "runs/config-figures/metrics.json"));
}

TEST_F(Learning, TheSameSeedGivesTheSameFileWhateverTheThreadsOrTheCache) {
  const std::string train = "train brief.toml --data figures --device cpu ";
  ask(train + "--out one --threads 1");
  ask(train + "--out three --threads 3 --cache cache");
  ask(train + "--out cached --cache cache");
  ask(train + "--out other --cache cache --seed 1");
  EXPECT_TRUE(bytes("three") == bytes("one"));
  EXPECT_TRUE(bytes("cached") == bytes("one"));
  EXPECT_FALSE(bytes("other") == bytes("one"));
}

TEST_F(Learning, AModelCarriesItsPreprocessing) {
  const std::string settings =
      " --set descriptor.kind=hks --set mesh.max_faces=600 --set mesh.scaling=collection";
  ask("train brief.toml --data figures --out model" + settings);
  EXPECT_EQ(ask("inspect model")["settings"]["mesh.max_faces"], 600);
  ask("describe figures --config brief.toml --out described" + settings);
  ask("encode model described --out expected.npy");
  ask("encode model figures/figure02-pose01.off figures/figure00-pose03.off --out bags.npy");
  EXPECT_LT(relative_error(matrix("bags.npy"),
                           matrix("expected.npy").select_rows(std::vector<Index>{9, 3})),
            1e-5);
}

TEST_F(Learning, TheCodesOfAModelWithFiltersPoolToItsBag) {
  ask("train brief.toml --data figures --out model --set filters.learn=true --set filters.count=6 "
      "--set pooling.kind=mean");
  const std::string mesh = " figures/figure01-pose02.off";
  ask("describe --config brief.toml --out described" + mesh);
  ask("encode model --out bag.npy" + mesh);
  ask("code described/figure01-pose02.npz:descriptors --dictionary model --out codes.npy");

  const Matrix<double> codes = matrix("codes.npy");
  const Matrix<double> areas = matrix("described/figure01-pose02.npz:areas");
  Matrix<double> mean(1, codes.cols());
  for (Index i = 0; i < codes.rows(); ++i) {
    for (Index k = 0; k < codes.cols(); ++k) mean(0, k) += codes(i, k) * areas(i, 0) / 5100;
  }
  EXPECT_LT(relative_error(mean, matrix("bag.npy")), 1e-4);
}

TEST_F(Learning, DescriptorFilesTrainAsTheirMeshesDo) {
  ask("describe figures --config brief.toml --out described");
  folder.write("described/labels.csv", bytes("figures/labels.csv"));
  ask("train brief.toml --data figures --out meshes.npz");
  ask("train brief.toml --data described --out files.npz");
  EXPECT_EQ(matrix("files.npz:dictionary"), matrix("meshes.npz:dictionary"));
  EXPECT_THAT(refusal("encode files.npz figures --out bags.npy"), Says("trained on descriptors"));

  ask("describe figures/figure00-pose00.off --config brief.toml --set descriptor.kind=wks --out "
      "wks");
  EXPECT_THAT(refusal("encode meshes.npz wks --out bags.npy"), Says("pose00.npz", "wks", "sihks"));
}

TEST_F(Learning, ListsAllBadFilesAndLeavesThemOutOnlyWhenAsked) {
  folder.write("figures/figure00-pose01.off", "OFF\n3 1 0\n0 0 0\n");
  folder.write("figures/figure02-pose02.off", "OFF\n1 0 0\n0 0 0\n");
  const std::string train = "train brief.toml --data figures --out model";
  EXPECT_THAT(refusal(train), Says("figure00-pose01.off", "figure02-pose02.off", "--skip-bad"));
  const auto report = ask(train + " --skip-bad");
  EXPECT_EQ(report["shapes"], 10);
  EXPECT_EQ(report["skipped"].size(), 2);
}

TEST_F(Learning, RefusesASplitWithoutTriplets) {
  EXPECT_THAT(refusal("run brief.toml --data figures --set split.train_per_class=1"),
              Says("two shapes of one class", "split.train_per_class"));
  EXPECT_FALSE(exists(folder / "runs"));
}

}  // namespace taskdict
