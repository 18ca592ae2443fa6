// The protocols of `run` for shapes, and the configs of Litman et al. on folders of each set's
// layout.
#include "cli/program.hpp"
#include "io/mesh/mesh_file.hpp"

namespace taskdict {

class ShapeExperiments : public Program {
 protected:
  ShapeExperiments() {
    ask("figures --out figures --identities 3 --poses 6");
    folder.write("brief.toml", "split = {count = 1, train_per_class = 2}\n");
  }

  static std::string figure(int identity, int pose) {
    return fmt::format("figures/figure{:02}-pose{:02}.off", identity, pose);
  }

  void copy(const std::string& from, const std::string& to) const {
    folder.write(to, read_bytes(folder / from));
  }

  void copy_as_obj(const std::string& from, const std::string& to) const {
    const TriangleMesh mesh = read_mesh(folder / from);
    std::string text;
    for (const auto& [x, y, z] : mesh.vertices) text += fmt::format("v {} {} {}\n", x, y, z);
    for (const auto& [a, b, c] : mesh.triangles)
      text += fmt::format("f {} {} {}\n", a + 1, b + 1, c + 1);
    folder.write(to, text);
  }

  nlohmann::json first_split(const std::string& out) const {
    return nlohmann::json::parse(read_bytes(folder / out / "splits.json")).at(0);
  }

  const std::string brief =
      " --cache cache --device cpu --set mesh.eigenpairs=20 --set mesh.max_faces=500"
      " --set dictionary.samples=2000 --set dictionary.iterations=3 --set training.adam.steps=3"
      " --set training.sgd.steps=3 --set split.count=1";
};

TEST_F(ShapeExperiments, Shrec10RunsOnItsLayout) {
  const std::vector<std::string> kinds = {"null.0",     "isometry.1", "isometry.2",
                                          "topology.1", "topology.2", "partiality.1"};
  for (int i = 0; i < 12; ++i) {
    copy(figure(i / 6, i % 6), fmt::format("shrec10/{:04}.{}.off", 1 + i / 6, kinds[i % 6]));
  }
  for (int i = 0; i < 3; ++i) copy(figure(2, i), fmt::format("shrec10/{}.null.0.off", 1001 + i));
  const auto metrics =
      ask("run \"$CONFIGS/litman2014/shrec10.toml\" --data shrec10 --out out" + brief);
  EXPECT_GT(mean_of(metrics, "supervised", "map", "isometry"), 0);
  EXPECT_THAT(first_split("out")["train"].get<std::vector<std::string>>(),
              testing::AllOf(testing::SizeIs(4), testing::Each(testing::StartsWith("000"))));
  EXPECT_EQ(first_split("out")["test"].size(), 11);
  const std::string rankings = read_bytes(folder / "out/rankings/vq-split1.csv");
  EXPECT_THAT(rankings, testing::HasSubstr("1002.null.0.off\","));
  EXPECT_THAT(rankings, testing::Not(testing::ContainsRegex("\n\"'?[0-9]+\\.null")));
  EXPECT_THAT(read_bytes(folder / "out/report.html"), Says("Supervised DL", "91.2"));
}

TEST_F(ShapeExperiments, Shrec14RunsOnItsLayout) {
  std::string classes = "PSB 1\n3 18\n";
  for (int i = 0; i < 18; ++i) {
    if (i % 6 == 0) classes += fmt::format("\nperson{} 0 6\n", i / 6);
    classes += fmt::format("{}\n", 5 * i % 18);
    copy_as_obj(figure(i / 6, i % 6), fmt::format("humans/Data/{}.obj", 5 * i % 18));
  }
  folder.write("humans/classes.cla", classes);
  for (const auto& [name, quoted] : {std::pair("real", "79.1"), {"synthetic", "95.4"}}) {
    const auto metrics = ask(fmt::format(
        "run \"$CONFIGS/litman2014/shrec14-{0}.toml\" --data humans --out {0}{1}", name, brief));
    EXPECT_EQ(metrics["results"].size(), 5 * 6);
    EXPECT_EQ(first_split(name)["train"].size(), 12);
    EXPECT_THAT(read_bytes(folder / name / "report.html"), Says("HAPT", quoted));
  }
}

TEST_F(ShapeExperiments, CopiesScoreAlikeWhetherMadeInTheRunOrListed) {
  const std::string settings = brief + " --set run.methods=shapedna,mean-pooled";
  const auto made =
      ask("run brief.toml --data figures --out made --set robustness.strengths=2,4"
          " --set robustness.transformations=noise,holes" +
          settings);
  EXPECT_EQ(first_split("made")["train"].size(), 6);
  EXPECT_EQ(first_split("made")["test"].size(), 12 * 5);

  ask("perturb figures --out copies --transformations noise,holes --strengths 2,4");
  std::string table = "file,label,source,transformation,strength\n";
  for (int i = 0; i < 18; ++i) {
    const std::string name = Path(figure(i / 6, i % 6)).filename();
    copy("figures/" + name, "copies/" + name);
    table += fmt::format("{},{}\n", name, name.substr(0, name.find('-')));
  }
  folder.write("copies/labels.csv", table + read_bytes(folder / "copies/labels.csv"));
  const auto listed = ask("run brief.toml --data copies --out listed" + settings);
  for (const char* part : {"default", "noise", "holes", "untransformed", "strength 4"}) {
    EXPECT_NEAR(mean_of(listed, "shapedna", "map", part), mean_of(made, "shapedna", "map", part),
                1e-9);
  }
  EXPECT_NEAR(
      mean_of(made, "mean-pooled", "map", "noise") + mean_of(made, "mean-pooled", "map", "holes"),
      2 * mean_of(made, "mean-pooled"), 1e-9);
}

TEST_F(ShapeExperiments, DistractorsInsideTheDataFolderLowerTheScoreAndAreNoClass) {
  for (int i = 0; i < 12; ++i) copy(figure(i / 6, i % 6), fmt::format("data/{}/{}.off", i / 6, i));
  const std::string command = "run brief.toml --data data --set run.methods=vq" + brief;
  const auto alone = ask(command + " --out alone");
  for (int i = 0; i < 6; ++i) copy(figure(0, i), fmt::format("data/others/{}.off", i));
  const auto among = ask(command + " --out among --set data.distractors=others");
  EXPECT_EQ(among["shapes"], 12);
  EXPECT_LT(mean_of(among, "vq"), mean_of(alone, "vq"));
  EXPECT_THAT(refusal(command + " --set data.distractors=absent"),
              Says("data.distractors", "absent"));
}

TEST_F(ShapeExperiments, ASharedDictionaryChangesNoResult) {
  const std::string data = " --data figures --set split.validation=2" + brief;
  folder.write(
      "sweep.toml",
      "base = 'brief.toml'\n[sweep]\ncoding.lambda = [0.1, 0.3]\nloss.margin = [0.5, 0.1]");
  const auto swept = ask("run sweep.toml --out swept" + data);
  const auto alone =
      ask("run brief.toml --out alone --set coding.lambda=0.3 --set loss.margin=0.1"
          " --set run.methods=supervised" +
          data);
  EXPECT_TRUE(read_bytes(folder / "swept/models/supervised-setting4-split1.model") ==
              read_bytes(folder / "alone/models/supervised-split1.model"));
  EXPECT_EQ(mean_of(swept, "supervised", "map", "coding.lambda=0.3, loss.margin=0.1, validation"),
            mean_of(alone, "supervised", "map", "validation"));
}

TEST_F(ShapeExperiments, CopiesGiveTrainingItsTriplets) {
  for (int i = 0; i < 2; ++i) copy(figure(i, 0), fmt::format("single/{}/only.off", i));
  const std::string command = "train brief.toml --data single --out model" + brief;
  EXPECT_THAT(refusal(command), Says("two shapes of one class"));
  const auto trained = ask(command + " --set augment.transformations=partiality");
  EXPECT_EQ(trained["copies"], 2 * 3);
  EXPECT_GT(trained["loss"][0], 0);
}

}  // namespace taskdict
