// Real signals and full disks, and what is left after them.
#include <fcntl.h>
#include <spawn.h>
#include <sys/file.h>

#include <csignal>

#include "cli/program.hpp"
#include "files/archive.hpp"
#include "files/npy.hpp"

namespace taskdict {

class Interruption : public Program {
 protected:
  Interruption() {
    Random random(1);
    Matrix<float> features = random_matrix(240, 16, random);
    std::string labels;
    for (int i = 0; i < features.rows(); ++i) {
      features(i, i % 6) += 2;
      labels += fmt::format("class{}\n", i % 6);
    }
    folder.write("data/features.npy", encode_npy(features));
    folder.write("data/labels.txt", labels);
    folder.write("bits.toml",
                 "task = 'attributes'\ndictionary.max_atoms = 24\nsplit.count = 2\n"
                 "objective = {lambda = 0.05, gamma = 0.05, beta = 0.001}\n");
  }

  void add_shapes() const {
    Random random(2);
    for (int i = 0; i < 12; ++i) {
      write_archive(folder / fmt::format("shapes/class{}/{}.npz", i % 3, i),
                    {{"descriptors.npy", encode_npy(random_unit_rows(60, 6, random))}});
    }
    folder.write("bags.toml",
                 "dictionary = {atoms = 8, samples = 500, iterations = 10}\n"
                 "training.adam.steps = 60\nsplit = {count = 1, train_per_class = 2}\n");
  }

  /// Runs the program with a checkpoint at every offer, and sends it the signal once `checkpoint`
  /// has been written anew and holds the stage. A program that ends first is started again.
  void interrupt(const std::string& arguments, int signal, const Path& checkpoint,
                 const std::string& stage = "dictionary") const {
    for (int attempt = 0; attempt < 50; ++attempt) {
      const std::string before = bytes_or_none(checkpoint);
      const pid_t child = start(arguments);
      int status = 0;
      for (bool sent = false; waitpid(child, &status, sent ? 0 : WNOHANG) == 0; usleep(200)) {
        const std::string now = bytes_or_none(checkpoint);
        sent = !now.empty() && now != before && holds_stage(now, stage) && kill(child, signal) == 0;
      }
      if (WIFSIGNALED(status) && exists(folder / checkpoint)) {
        EXPECT_EQ(WTERMSIG(status), signal);
        if (signal == SIGKILL) return;
        EXPECT_THAT(bytes(".err"), Says("Interrupted", "--resume"));
        EXPECT_EQ(drafts(), 0);
        return;
      }
      ASSERT_TRUE(WIFSIGNALED(status) || WEXITSTATUS(status) == 0) << bytes(".err");
      remove_all(folder / "out");
    }
    FAIL() << "never stopped in time: " << arguments;
  }

  /// As on a disk with room for no file above this many blocks of 512 bytes.
  Finished run_cramped(int blocks, const std::string& arguments,
                       const std::string& interval = "inf") const {
    return shell(fmt::format("(ulimit -f {} && TASKDICT_CHECKPOINT_SECONDS={} '{}' {})", blocks,
                             interval, TASKDICT_PROGRAM, arguments));
  }

  std::string bytes(const Path& name) const { return read_bytes(folder / name); }

  /// The visible files below a folder.
  std::map<Path, std::string> contents(const Path& name) const {
    std::map<Path, std::string> files;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder / name)) {
      const Path file = entry.path().lexically_relative(folder / name);
      if (entry.is_regular_file() && ("/" + file.string()).find("/.") == std::string::npos)
        files[file] = read_bytes(entry.path());
    }
    return files;
  }

  Index drafts() const {
    return std::ranges::count_if(
        std::filesystem::recursive_directory_iterator(folder.path()),
        [](const auto& entry) { return entry.path().extension() == ".part"; });
  }

  const std::string train_bits = "train bits.toml --data data --device cpu --out ";
  const std::string run_bits = "run bits.toml --data data --device cpu --out ";

 private:
  // A member's name follows a zero byte of its header.
  static bool holds_stage(const std::string& checkpoint, const std::string& stage) {
    return checkpoint.find('\0' + stage) != std::string::npos;
  }

  std::string bytes_or_none(const Path& name) const {
    try {
      return bytes(name);
    } catch (const InputError&) {
      return {};
    }
  }

  pid_t start(const std::string& arguments) const {
    const std::string command =
        fmt::format("cd '{}' && TASKDICT_CHECKPOINT_SECONDS=0 exec '{}' {} >.out 2>.err",
                    folder.path().string(), TASKDICT_PROGRAM, arguments);
    // Tests that run in the background ignore SIGINT, and the program would inherit that.
    sigset_t all;
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
    const std::array<const char*, 4> words = {"sh", "-c", command.c_str(), nullptr};
    pid_t child = 0;
    const int error = posix_spawn(&child, "/bin/sh", nullptr, &attributes,
                                  const_cast<char* const*>(words.data()), environ);
    posix_spawnattr_destroy(&attributes);
    if (error != 0) throw std::runtime_error("cannot start " + command);
    return child;
  }
};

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

TEST_F(Interruption, AbandonedDraftsGoAndLiveOnesStay) {
  folder.write(".taskdict-1-0.part", "abandoned");
  const Path live = folder.write(".taskdict-2-0.part", "being written");
  const int descriptor = open(live.c_str(), O_RDWR | O_CLOEXEC);
  ASSERT_EQ(flock(descriptor, LOCK_EX), 0);
  ask(train_bits + "out");
  close(descriptor);
  EXPECT_EQ(drafts(), 1);
  EXPECT_TRUE(exists(live));
}

TEST_F(Interruption, AFullDiskLeavesEarlierResultsWhole) {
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

TEST_F(Interruption, AFullDiskLeavesTheLastCheckpointWhole) {
  // The checkpoint grows with the dictionary, and passes this limit on the way.
  const std::string plain = " --set embedding.enabled=false --set objective.gamma=0";
  const Finished stopped = run_cramped(13, train_bits + "out" + plain, "0");
  EXPECT_EQ(stopped.status, 1);
  EXPECT_THAT(stopped.err, Says("out.checkpoint: cannot write"));
  EXPECT_THAT(run(train_bits + "out --resume" + plain).err, Says("Resuming from"));
  ask(train_bits + "unbroken" + plain);
  EXPECT_TRUE(bytes("out") == bytes("unbroken"));
}

TEST_F(Interruption, NoOutputReplacesAnInput) {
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

TEST_F(Interruption, EveryCommandAsksBeforeItReplacesAFile) {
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

TEST_F(Interruption, ReplacingAFileKeepsItsLinkAndPermissions) {
  namespace fs = std::filesystem;
  fs::permissions(folder.write("elsewhere/model", "old"), fs::perms::owner_all);
  fs::create_symlink("elsewhere/model", folder / "link");
  ask(train_bits + "link --overwrite");
  EXPECT_TRUE(is_symlink(folder / "link"));
  EXPECT_EQ(ask("inspect elsewhere/model")["kind"], "model");
  EXPECT_EQ(status(folder / "elsewhere/model").permissions(), fs::perms::owner_all);
}

}  // namespace taskdict
