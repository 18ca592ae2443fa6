// From a folder of features to bits and answers.
#include <set>

#include "cli/program.hpp"
#include "io/array/npy.hpp"

namespace taskdict {

class Features : public Program {
 protected:
  // Four classes at the corners of a square, in the first two of six features.
  Features() {
    Random random(1);
    std::string label_sets;
    std::string scores;
    for (int i = 0; i < 200; ++i) {
      classes +=
          std::array{"south west\n", "south east\n", "north west\n", "north east\n"}.at(i % 4);
      label_sets += std::array{"any\n", "any,east\n", "any,north\n", "any,east,north\n"}.at(i % 4);
      scores += i % 2 == 0 ? "94\n" : "106\n";
    }
    // The second file has new samples with the same labels.
    for (const char* name : {"data/features.npy", "new.npy"}) {
      Matrix<float> features = random_matrix(200, 6, random);
      for (int i = 0; i < 200; ++i) {
        features(i, 0) += i % 2 == 0 ? -6 : 6;
        features(i, 1) += i % 4 < 2 ? -6 : 6;
      }
      folder.write(name, encode_npy(features));
    }
    folder.write("data/labels.txt", classes);
    folder.write("data/sets.txt", label_sets);
    folder.write("data/scores.txt", scores);
    folder.write("data/south.txt", "south west\nsouth east\n");
    folder.write("data/north.txt", "north west\nnorth east\n");
    folder.write("my.toml", "task = 'attributes'\ndictionary.max_atoms = 12\nsplit.count = 2\n");
  }

  std::string predictions(const std::string& settings) const {
    ask("train my.toml --data data --out model --overwrite " + settings);
    ask("predict model new.npy --out answers.txt --overwrite");
    return read_bytes(folder / "answers.txt");
  }

  std::string classes;
};

TEST_F(Features, PredictsClassesLabelSetsAndScores) {
  EXPECT_EQ(predictions(""), classes);
  EXPECT_EQ(
      predictions("--set data.labels=sets.txt --set objective.gamma=0.1 --set objective.beta=0.01 "
                  "--set relatedness.source=overlap"),
      read_bytes(folder / "data/sets.txt"));
  predictions("--set data.scores=scores.txt --set embedding.enabled=false --set objective.gamma=1");
  EXPECT_LT(relative_error(matrix("answers.txt"), matrix("data/scores.txt")), 0.01);
}

TEST_F(Features, EncodesToBitsAndToFaissBytes) {
  const auto report = ask("train my.toml --data data --out model --set dictionary.min_atoms=12");
  EXPECT_EQ(report["passes"].back()["atoms"], 12);
  EXPECT_EQ(ask("inspect model")["dimension"], 6);
  ask("encode model new.npy --out bits.npy");
  ask("encode model new.npy new.npy --packed --out packed.npy");
  EXPECT_THAT(read_bytes(folder / "bits.npy"), Says("'|u1'", "(200, 12)"));

  const Matrix<double> bits = matrix("bits.npy");
  Matrix<double> expected(400, 2);
  for (Index i = 0; i < 400; ++i) {
    for (Index k = 0; k < 12; ++k) expected(i, k / 8) += bits(i % 200, k) * (1 << k % 8);
  }
  EXPECT_EQ(matrix("packed.npy"), expected);
  EXPECT_GT(ask("evaluate bits.npy --labels data --metric hamming")["map"], 0.9);

  folder.write("narrow.csv", "1,2\n3,4\n");
  EXPECT_THAT(refusal("predict model narrow.csv --out x"),
              Says("narrow.csv is 2 x 2", "6 features"));
}

TEST_F(Features, AFixedDictionaryServesNovelClassesWithAndWithoutLabels) {
  ask("train my.toml --data data --out south --set data.classes=south.txt");
  ask("encode south data --out before.npy");
  const std::string novel = predictions("--set dictionary.from=south --set data.classes=north.txt");
  EXPECT_THAT(novel, testing::StartsWith("north west\nnorth east\nnorth west\nnorth east\n"));
  ask("encode model data --out after.npy");
  EXPECT_EQ(matrix("after.npy"), matrix("before.npy"));

  EXPECT_THAT(
      predictions("--set dictionary.from=south --set data.labels= --set classifier.clusters=2"),
      testing::MatchesRegex("(cluster0\ncluster1\n)+|(cluster1\ncluster0\n)+"));
  ask("train my.toml --data data --out unlabelled --set data.labels=");
  EXPECT_THAT(refusal("predict unlabelled data --out x"), Says("predicts nothing"));
}

TEST_F(Features, RunKeepsItsPartsApartAndLogsEveryTerm) {
  const auto metrics = ask(
      "run my.toml --data data --out out --set data.novel_classes=north.txt --set split.train=20 "
      "--set split.validation=5 --set split.novel_train=10 --set split.novel_test=30");
  EXPECT_EQ(mean_of(metrics, "attributes", "accuracy"), 1);
  EXPECT_GT(mean_of(metrics, "attributes", "clustering_accuracy", "novel"), 0.9);
  EXPECT_THAT(read_bytes(folder / "out/losses/attributes-split2.csv"),
              testing::StartsWith("pass,atoms,objective,reconstruction,atom_norm,atom_price,"
                                  "classifier_loss,classifier_norm,relatedness\n1,"));

  const auto split = nlohmann::json::parse(read_bytes(folder / "out/splits.json"))[0];
  std::set<int> seen;
  for (const auto& part : split.items()) {
    for (const int row : part.value()) {
      EXPECT_TRUE(seen.insert(row).second);
      EXPECT_EQ(row % 4 >= 2, part.key().starts_with("novel"));
    }
  }
  EXPECT_EQ(seen.size(), 2 * (20 + 5 + 5 + 10 + 30));
  EXPECT_THAT(refusal("run my.toml --data data --set split.train=50"),
              Says("class north east", "has 50 samples"));
}

TEST_F(Features, RandomLabelsScoreAsChance) {
  Random random(2);
  std::string labels;
  for (int i = 0; i < 600; ++i) labels += fmt::format("class{}\n", random.below(4));
  folder.write("noise/features.npy", encode_npy(random_matrix(600, 30, random)));
  folder.write("noise/labels.txt", labels);
  const auto metrics =
      ask("run my.toml --data noise --set split.test=0.4 --set embedding.ridge=0.001");
  EXPECT_NEAR(mean_of(metrics, "attributes", "accuracy"), 0.25, 0.07);
  EXPECT_NEAR(mean_of(metrics, "attributes", "map"), 0.26, 0.03);
}

TEST_F(Features, OneSampleAClassIsLearntWithoutTheEmbedding) {
  const std::string command = "run my.toml --data data --set split.train=1";
  EXPECT_GT(mean_of(ask(command), "attributes", "accuracy"), 0.9);
  EXPECT_THAT(run(command + " --set relatedness.source=neighbours").err,
              Says("embedding is left out", "no effect while objective.beta is 0"));
}

}  // namespace taskdict
