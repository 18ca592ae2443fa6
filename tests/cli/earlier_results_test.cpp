// What is on the disk survives full disks and careless commands.
#include <fcntl.h>
#include <sys/file.h>

#include "cli/interruption.hpp"
#include "io/file_lock.hpp"

namespace taskdict {

using EarlierResults = Interruption;

TEST_F(EarlierResults, AbandonedDraftsGoAndLiveOnesStay) {
  folder.write(".taskdict-1-0.part", "abandoned");
  const Path live = folder.write(".taskdict-2-0.part", "being written");
  const int descriptor = open(live.c_str(), O_RDWR | O_CLOEXEC);
  ASSERT_EQ(flock(descriptor, LOCK_EX), 0);
  ask(train_bits + "out");
  close(descriptor);
  EXPECT_EQ(drafts(), 1);
  EXPECT_TRUE(exists(live));
}

TEST_F(EarlierResults, AFullDiskLeavesEarlierResultsWhole) {
  ask(train_bits + "kept/model");
  ask("encode kept/model data --out kept/codes.npy");
  ask("predict kept/model data --out kept/classes.txt");
  ask(run_bits + "kept/run");
  const auto before = contents("kept");
  for (const std::string& command :
       {train_bits + "kept/model --seed 1", run_bits + "kept/run --seed 1",
        std::string("encode kept/model data --out kept/codes.npy"),
        std::string("predict kept/model data --out kept/classes.txt")}) {
    const Finished finished =
        run_cramped(command.starts_with("predict") ? 2 : 8, command + " --overwrite");
    EXPECT_EQ(finished.status, 1) << command;
    EXPECT_THAT(finished.err, Says("kept/", "cannot write", "File too large"));
    EXPECT_TRUE(contents("kept") == before) << command;
    EXPECT_EQ(drafts(), 0);
  }
  const Finished full = run(train_bits + "/dev/full");
  EXPECT_EQ(full.status, 1);
  EXPECT_THAT(full.err, Says("/dev/full", "No space left"));
}

TEST_F(EarlierResults, AFullDiskLeavesTheLastCheckpointWhole) {
  // The checkpoint grows with the dictionary, and passes this limit on the way.
  const std::string plain = " --set embedding.enabled=false --set objective.gamma=0";
  const Finished stopped = run_cramped(15, train_bits + "out" + plain, "0");
  EXPECT_EQ(stopped.status, 1);
  EXPECT_THAT(stopped.err, Says("out.checkpoint: cannot write"));
  EXPECT_THAT(run(train_bits + "out --resume" + plain).err, Says("Resuming from"));
  ask(train_bits + "unbroken" + plain);
  EXPECT_TRUE(bytes("out") == bytes("unbroken"));
}

TEST_F(EarlierResults, NoOutputReplacesAnInput) {
  add_shapes();
  ask(train_bits + "model");
  std::filesystem::create_symlink("model", folder / "link");
  const auto before = contents(".");
  for (const std::string& command : std::vector<std::string>{
           train_bits + "bits.toml", train_bits + "data/labels.txt",
           train_bits + "data/features.npy", train_bits + "model --set dictionary.from=model",
           "encode model data --out link", "encode model data --out data/features.npy",
           "predict model data/features.npy --out data/../data/features.npy",
           "code data/features.npy --dictionary model --out model",
           "train bags.toml --data shapes --out shapes/class0/0.npz"}) {
    EXPECT_THAT(refusal(command + " --overwrite"), Says("also an input")) << command;
  }
  EXPECT_TRUE(contents(".") == before);
}

TEST_F(EarlierResults, EveryCommandAsksBeforeItReplacesAFile) {
  folder.write("one.off",
               "OFF\n4 4 0\n0 0 0\n1 0 0\n0 1 0\n0 0 1\n3 0 2 1\n3 0 1 3\n3 0 3 2\n3 1 2 3\n");
  ask(train_bits + "model");
  for (const char* name : {"file", "one.npz", "one-noise1.off", "labels.csv", "report.html"})
    folder.write(Path("out") / name, "mine");
  const auto before = contents("out");
  for (const std::string& command : std::vector<std::string>{
           train_bits + "out/file", run_bits + "out", run_bits + "out --resume",
           "encode model data --out out/file", "predict model data --out out/file",
           "code data/features.npy --dictionary data/features.npy --out out/file",
           "describe one.off --out out", "perturb one.off --out out", "figures --out out"}) {
    EXPECT_THAT(refusal(command), Says("exists", "--overwrite")) << command;
  }
  EXPECT_TRUE(contents("out") == before);
}

TEST_F(EarlierResults, ReplacingAFileKeepsItsLinkAndPermissions) {
  namespace fs = std::filesystem;
  fs::permissions(folder.write("elsewhere/model", "old"), fs::perms::owner_all);
  fs::create_symlink("elsewhere/model", folder / "link");
  ask(train_bits + "link --overwrite");
  EXPECT_TRUE(is_symlink(folder / "link"));
  EXPECT_EQ(ask("inspect elsewhere/model")["kind"], "model");
  EXPECT_EQ(status(folder / "elsewhere/model").permissions(), fs::perms::owner_all);
}

TEST_F(EarlierResults, OverwritingARunKeepsOtherFilesInItsFolders) {
  ask(run_bits + "out");
  const std::vector<Path> mine = {"models/best-split.model", "models/a-split1.model.bak",
                                  "splits/my-splits.json", "trials/a-split1-notes.json"};
  for (const Path& name : mine) folder.write("out" / name, "mine");
  ask(run_bits + "out --overwrite --set split.count=1");
  for (const Path& name : mine) EXPECT_TRUE(exists(folder / "out" / name)) << name;
  for (const auto& [name, held] : contents("out"))
    EXPECT_THAT(name.string(), testing::Not(Says("split2")));
}

TEST_F(EarlierResults, TwoCommandsNeverShareAnOutput) {
  {
    const Reservation model("model", folder / "new/.model.lock");
    const Reservation results("results", folder / "new/results/.lock");
    EXPECT_THAT(refusal(train_bits + "new/model --resume"), Says("new/model: another taskdict"));
    EXPECT_THAT(refusal(run_bits + "new/results --overwrite"), Says("results: another taskdict"));
  }
  EXPECT_FALSE(exists(folder / "new"));
  folder.write("new/.model.lock", "");  // As kill -9 leaves it.
  ask(train_bits + "new/model");
  EXPECT_FALSE(exists(folder / "new/.model.lock"));
}

}  // namespace taskdict
