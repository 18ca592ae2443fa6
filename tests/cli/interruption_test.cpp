// Resuming after real signals.
#include "cli/interruption.hpp"

namespace taskdict {

TEST_F(Interruption, AttributeTrainingResumesToTheSameBytes) {
  ask(train_bits + "unbroken");
  for (const int signal : {SIGKILL, SIGINT, SIGTERM, SIGKILL})
    interrupt(train_bits + "out --resume", signal, "out.checkpoint");
  EXPECT_THAT(run(train_bits + "out --resume --threads 3").err, Says("Resuming from"));
  EXPECT_TRUE(bytes("out") == bytes("unbroken"));
  EXPECT_FALSE(exists(folder / "out.checkpoint"));
  EXPECT_EQ(drafts(), 0);
}

TEST_F(Interruption, ShapeTrainingResumesToTheSameBytes) {
  add_shapes();
  const std::string train = "train bags.toml --data shapes --device cpu --out ";
  ask(train + "unbroken");
  interrupt(train + "out --resume", SIGKILL, "out.checkpoint", "unsupervised");
  for (const int signal : {SIGINT, SIGKILL})
    interrupt(train + "out --resume", signal, "out.checkpoint", "supervised");

  std::filesystem::rename(folder / "shapes/class0/0.npz", folder / "shapes/class1/0.npz");
  EXPECT_THAT(refusal(train + "out --resume"), Says("out.checkpoint", "other data"));
  std::filesystem::rename(folder / "shapes/class1/0.npz", folder / "shapes/class0/0.npz");
  EXPECT_THAT(run(train + "out --resume --threads 3").err, Says("Resuming from"));
  EXPECT_TRUE(bytes("out") == bytes("unbroken"));
}

TEST_F(Interruption, ARunGoesOnInsideItsTrial) {
  add_shapes();
  for (const auto& [command, trial] :
       {std::pair(run_bits, "attributes-split1"), std::pair(run_bits, "attributes-split2"),
        std::pair(std::string("run bags.toml --data shapes --device cpu --out "),
                  "supervised-split1")}) {
    const auto unbroken = ask(command + "unbroken --overwrite");
    remove_all(folder / "out");
    const std::string checkpoint = fmt::format("out/trials/{}.1.checkpoint", trial);
    const std::string stage = command == run_bits ? "dictionary" : "supervised";
    interrupt(command + "out", SIGKILL, checkpoint, stage);
    interrupt(command + "out --resume", SIGINT, checkpoint, stage);
    EXPECT_THAT(refusal(command + "out"), Says("--resume", "--overwrite"));
    EXPECT_THAT(refusal(command + "out --resume --seed 2"), Says("seed = 0", "seed = 2"));

    const Finished resumed = run(command + "out --resume --json");
    EXPECT_THAT(resumed.err, Says("Resuming from " + checkpoint));
    EXPECT_EQ(nlohmann::json::parse(resumed.out)["results"], unbroken["results"]);
    EXPECT_TRUE(contents("out/models") == contents("unbroken/models"));
    EXPECT_TRUE(contents("out/losses") == contents("unbroken/losses"));
    EXPECT_EQ(contents("out").size(), contents("unbroken").size());
  }
}

TEST_F(Interruption, ACheckpointServesOnlyItsOwnTraining) {
  const std::string resume = train_bits + "out --resume";
  interrupt(train_bits + "out", SIGTERM, "out.checkpoint", /*stage=*/"");
  const std::string kept = bytes("out.checkpoint");
  EXPECT_THAT(refusal(train_bits + "out"), Says("out.checkpoint", "--resume", "--overwrite"));
  EXPECT_THAT(refusal(resume + " --seed 1"), Says("out.checkpoint", "seed = 0", "seed = 1"));
  EXPECT_THAT(refusal(resume + " --set objective.beta=0"), Says("objective.beta = 0.001"));
  const std::string labels = bytes("data/labels.txt");
  folder.write("data/labels.txt", "class1" + labels.substr(6));
  EXPECT_THAT(refusal(resume), Says("out.checkpoint", "other data"));
  folder.write("data/labels.txt", labels);
  EXPECT_TRUE(bytes("out.checkpoint") == kept);

  Archive archive = read_archive(folder / "out.checkpoint");
  std::string& header = archive.at("checkpoint.json");
  header.replace(header.find("\"cpu\""), 5, "\"a GPU\"");
  write_archive(folder / "other.checkpoint", archive);
  const Finished moved = run(train_bits + "other --resume");
  EXPECT_EQ(moved.status, 0);
  EXPECT_THAT(moved.err, Says("warning", "a GPU"));

  folder.write("out.checkpoint", kept.substr(0, kept.size() / 2));
  EXPECT_THAT(refusal(resume), Says("out.checkpoint", "cut short", "remove"));
  ask(train_bits + "out --overwrite");
  EXPECT_FALSE(exists(folder / "out.checkpoint"));
}

TEST_F(Interruption, ResumingWithoutACheckpointLosesNothing) {
  const std::string resume = train_bits + "out --resume";
  EXPECT_THAT(run(resume).err, Says("no out.checkpoint", "afresh"));
  const std::string model = bytes("out");
  ask(resume);
  EXPECT_THAT(refusal(resume + " --seed 1"), Says("another training", "--overwrite"));
  EXPECT_THAT(refusal(resume + " --set objective.beta=0"), Says("objective.beta", "--overwrite"));
  EXPECT_TRUE(bytes("out") == model);
  folder.write("notes", "mine");
  EXPECT_THAT(refusal(train_bits + "notes --resume"), Says("--overwrite"));

  // A training that was to replace the model does so when it is resumed.
  interrupt(train_bits + "out --overwrite --seed 1", SIGKILL, "out.checkpoint");
  ask(resume + " --seed 1");
  ask(train_bits + "unbroken --seed 1");
  EXPECT_TRUE(bytes("out") == bytes("unbroken"));
}

}  // namespace taskdict
