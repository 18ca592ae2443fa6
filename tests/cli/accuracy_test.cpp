// The shipped configs, as they are, on data that they did not train on.
#include "cli/program.hpp"

namespace taskdict {

using Accuracy = Program;

TEST_F(Accuracy, SupervisionVisiblyHelpsOnGeneratedFigures) {
  ask("figures --out figures");
  const auto metrics = ask("run \"$CONFIGS/shapes.toml\" --data figures --set split.count=1");
  EXPECT_GT(mean_of(metrics, "supervised"), mean_of(metrics, "unsupervised") + 0.08);
  EXPECT_GT(mean_of(metrics, "supervised"), mean_of(metrics, "vq") + 0.08);
}

TEST_F(Accuracy, OnFaust) {
  REQUIRE_SHARED_DATA();
  const auto metrics =
      ask("run \"$CONFIGS/shapes.toml\" --data \"$SHARED/data/faust-remeshed\" --set hash.bits=64 "
          "--set split.count=2");
  EXPECT_GE(mean_of(metrics, "supervised"), 0.995);
  EXPECT_GE(mean_of(metrics, "supervised", "map", "hamming"),
            0.97 * mean_of(metrics, "supervised"));
  EXPECT_GT(mean_of(metrics, "supervised"), mean_of(metrics, "unsupervised"));
  EXPECT_GT(mean_of(metrics, "unsupervised"), mean_of(metrics, "vq"));
}

TEST_F(Accuracy, OnShrec11) {
  REQUIRE_SHARED_DATA();
  const auto metrics =
      ask("run \"$CONFIGS/shapes.toml\" --data \"$SHARED/data/shrec11-500\" --set "
          "run.methods=supervised --set hash.bits=64 --set split.random=true --set split.count=1");
  EXPECT_GE(mean_of(metrics, "supervised"), 0.99);
  EXPECT_GE(mean_of(metrics, "supervised", "map", "hamming"),
            0.97 * mean_of(metrics, "supervised"));
}

TEST_F(Accuracy, OnTheRobustnessBenchmark) {
  REQUIRE_SHARED_DATA();
  const auto metrics = ask(
      "run \"$CONFIGS/litman2014/tosca-robustness.toml\" --data \"$SHARED/data/tosca-remeshed\" "
      "--set split.count=1 --set robustness.strengths=3 --set augment.strengths=3");
  EXPECT_GE(mean_of(metrics, "supervised"), mean_of(metrics, "unsupervised") + 0.021);
  EXPECT_GE(mean_of(metrics, "supervised"), mean_of(metrics, "vq") + 0.021);
}

TEST_F(Accuracy, OnModelsInManyPieces) {
  REQUIRE_SHARED_DATA();
  const auto metrics =
      ask("run shapes --data \"$SHARED/data/princeton\" --set split.count=2 --set "
          "run.methods=d2,unsupervised,supervised");
  EXPECT_NEAR(mean_of(metrics, "d2"), 0.26, 0.02);
  EXPECT_GE(mean_of(metrics, "supervised"), 0.58);
}

TEST_F(Accuracy, OnLidar) {
  REQUIRE_SHARED_DATA();
  const auto metrics =
      ask("run shapes --data \"$SHARED/data/city-lidar\" --set split.count=2 --set "
          "run.methods=unsupervised,supervised");
  EXPECT_GE(mean_of(metrics, "supervised"), std::max(0.94, mean_of(metrics, "unsupervised")));
}

TEST_F(Accuracy, OnAwa) {
  REQUIRE_SHARED_DATA();
  const auto metrics = ask(
      "run \"$CONFIGS/awa.toml\" --data \"$SHARED/data/awa\" --set run.methods=attributes,cca-itq");
  EXPECT_GE(mean_of(metrics, "cca-itq", "accuracy"), 0.27);
  EXPECT_GT(mean_of(metrics, "attributes", "accuracy"), mean_of(metrics, "cca-itq", "accuracy"));
  EXPECT_EQ(mean_of(metrics, "attributes", "atoms"), 85);
  EXPECT_GE(mean_of(metrics, "attributes", "accuracy"), 0.32);
  EXPECT_GE(mean_of(metrics, "attributes", "accuracy", "novel"), 0.44);
}

TEST_F(Accuracy, OnUnseenClassesOfBanking77) {
  REQUIRE_SHARED_DATA();
  const auto metrics =
      ask("run \"$CONFIGS/banking77.toml\" --data \"$SHARED/data/banking77\" --set split.count=1 "
          "--set run.methods=attributes,itq");
  EXPECT_GE(mean_of(metrics, "attributes", "known_map"), 0.89);
  EXPECT_GE(mean_of(metrics, "attributes", "unseen_map"),
            mean_of(metrics, "itq", "unseen_map") + 0.02);
}

TEST_F(Accuracy, OfTheClassifierOnUsps) {
  REQUIRE_SHARED_DATA();
  const auto metrics = ask(
      "run classifier --data \"$SHARED/data/usps\" --set split.count=1 --set dictionary.atoms=300 "
      "--set coding.lambda=0.1 --set run.methods=logistic,classifier");
  EXPECT_NEAR(mean_of(metrics, "logistic", "accuracy"), 0.92, 0.01);
  EXPECT_GE(mean_of(metrics, "classifier", "accuracy"), 0.954);
}

TEST_F(Accuracy, OfThePapersObjectiveOnAwa) {
  REQUIRE_SHARED_DATA();
  const std::string command = "run \"$CONFIGS/awa-paper.toml\" --data \"$SHARED/data/awa\"";
  const double related = mean_of(ask(command), "attributes", "accuracy");
  EXPECT_GE(related, 0.285);
  EXPECT_GE(related,
            mean_of(ask(command + " --set objective.beta=0"), "attributes", "accuracy") + 0.03);
}

TEST_F(Accuracy, OnMirflickr) {
  REQUIRE_SHARED_DATA();
  const auto metrics = ask("run \"$CONFIGS/mirflickr.toml\" --data \"$SHARED/data/mirflickr\"");
  EXPECT_EQ(mean_of(metrics, "attributes", "atoms"), 64);
  EXPECT_GE(mean_of(metrics, "attributes"), 0.85);
}

}  // namespace taskdict
