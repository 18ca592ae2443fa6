// The program under mpirun.
#include "cli/interruption.hpp"

namespace taskdict {

class Mpirun : public Interruption {
 protected:
  Mpirun() {
    copy(Path(TASKDICT_SOURCE_DIR) / "tests/stored/data/shapes", folder / "meshes",
         std::filesystem::copy_options::recursive);
    folder.write("meshes.toml",
                 "mesh = {eigenpairs = 12, scaling = 'collection'}\n"
                 "dictionary = {atoms = 6, samples = 600, iterations = 5}\n"
                 "training.adam.steps = 10\nfilters.learn = true\n"
                 "augment = {transformations = ['noise'], strengths = [1]}\n");
  }

  Finished run_on(int ranks, const std::string& arguments) const {
    return shell(fmt::format("{} -n {} '{}' {}", mpirun, ranks, TASKDICT_PROGRAM, arguments));
  }

  /// Also shows that only one rank prints.
  nlohmann::json ask_of(int ranks, const std::string& arguments) const {
    const Finished finished = run_on(ranks, arguments + " --json");
    if (finished.status != 0) throw std::runtime_error(arguments + "\n" + finished.err);
    return nlohmann::json::parse(finished.out);
  }

  void expect_one_error(const std::string& arguments, const std::string& file) const {
    const auto [status, out, err] = run_on(2, arguments);
    EXPECT_EQ(status, 2);
    EXPECT_EQ(out, "");
    EXPECT_THAT(err, Says("error: ", file));
    EXPECT_EQ(err.find("error: "), err.rfind("error: ")) << err;
  }

  /// Kills rank 1 of two once the checkpoint has this array. A job that ends first starts again.
  void kill_a_rank(const std::string& arguments, const std::string& checkpoint,
                   const std::string& array) const {
    const std::string command = fmt::format("'{}' {}", TASKDICT_PROGRAM, arguments);
    folder.write("doomed.sh",
                 fmt::format("(until grep -qs {} {}; do kill -0 $$ || exit; sleep 0.002; "
                             "done; kill -9 $$) &\nexec {}\n",
                             array, checkpoint, command));
    for (int attempt = 0; attempt < 20; ++attempt) {
      remove_all(folder / "out");
      const Finished killed = shell(fmt::format(
          "TASKDICT_CHECKPOINT_SECONDS=0 {} -n 1 {} : -n 1 sh doomed.sh", mpirun, command));
      if (killed.status == 128 + SIGKILL && exists(folder / checkpoint)) return;
    }
    FAIL() << "never stopped in time: " << arguments << "\n" << bytes(".err");
  }

  double shape_score(const std::string& model) const {
    ask("encode " + model + " meshes --device cpu --overwrite --out bags.npy");
    return ask("evaluate bags.npy --labels meshes").at("map");
  }

  Matrix<float> dictionary_of(const std::string& model) const {
    return decode_npy<float>(read_archive(folder / model).at("dictionary.npy"), model);
  }

  /// On the training samples.
  double attribute_score(const std::string& model) const {
    ask("predict " + model + " data/features.npy --device cpu --overwrite --out classes.txt");
    std::istringstream lines(bytes("classes.txt"));
    int right = 0;
    int row = 0;
    for (std::string line; std::getline(lines, line); ++row)
      right += line == fmt::format("class{}", row % 6) ? 1 : 0;
    return right / 240.0;
  }

  const std::string mpirun = "'" TASKDICT_SOURCE_DIR "/experiments/mpirun_here.sh' --timeout 120";
  const std::string train_meshes = "train meshes.toml --data meshes --device cpu --out ";
};

TEST_F(Mpirun, DescribesAndEncodesAsOneRankDoes) {
  const std::string describe = "describe meshes --config meshes.toml --cache cache --out ";
  EXPECT_EQ(ask_of(2, describe + "two").at("files").size(), 6);
  ask(describe + "one");
  EXPECT_TRUE(contents("two") == contents("one"));

  ask(train_meshes + "model");
  const std::string encode = "encode model meshes --device cpu --out ";
  EXPECT_EQ(ask_of(2, encode + "two.npy").at("inputs"), ask(encode + "one.npy").at("inputs"));
  EXPECT_LT(relative_error(matrix("two.npy"), matrix("one.npy")), 1e-5);
}

TEST_F(Mpirun, TrainsBothMethodsToTheScoreOfOneRank) {
  folder.write("meshes/0/1.off", "OFF\n3 1");
  const auto one = ask(train_meshes + "one --skip-bad");
  const auto two = ask_of(2, train_meshes + "two --skip-bad");
  EXPECT_EQ(two.at("skipped"), one.at("skipped"));
  EXPECT_NEAR(two.at("loss").at(0), one.at("loss").at(0), 1e-5);
  EXPECT_NEAR(two.at("loss").back(), one.at("loss").back(), 1e-3);
  remove(folder / "meshes/0/1.off");
  EXPECT_NEAR(shape_score("two"), shape_score("one"), 0.005);

  ask(train_bits + "one --overwrite");
  ask_of(2, train_bits + "two --overwrite");
  const double accuracy = attribute_score("one");
  EXPECT_GT(accuracy, 0.6);
  EXPECT_NEAR(attribute_score("two"), accuracy, 0.005);
}

TEST_F(Mpirun, RunsShapesOnRanksThatDescribeOnlyTheirShare) {
  ask("figures --identities 3 --poses 6 --out figures");
  const std::string sweep =
      "run shapes --data figures --device cpu --set split.count=1 --set split.train_per_class=3 "
      "--set run.methods=d2,shapedna,mean-pooled,vq,unsupervised,unsupervised-metric,supervised "
      "--set mesh.eigenpairs=30 --set sweep.loss.margin=0.1,0.2 --out ";
  const auto alone = ask(sweep + "one").at("results");
  const auto shared = ask_of(3, sweep + "three").at("results");
  ASSERT_EQ(shared.size(), alone.size());
  for (std::size_t i = 0; i < alone.size(); ++i) {
    EXPECT_EQ(shared[i].at("method"), alone[i].at("method"));
    EXPECT_NEAR(shared[i].at("mean").get<double>(), alone[i].at("mean").get<double>(), 1e-6)
        << alone[i];
  }
  EXPECT_EQ(contents("three").size(), contents("one").size());
}

TEST_F(Mpirun, EndsAllRanksWithTheErrorOfABadFile) {
  const std::string good = bytes("meshes/2/5.off");
  folder.write("meshes/2/5.off", good.substr(0, 200));
  expect_one_error(train_meshes + "out", "meshes/2/5.off");
  // This one can be read, and fails only when the last rank scales it with the others.
  folder.write("meshes/2/5.off", "OFF\n3 1 0\n0 0 0\n1e-60 0 0\n0 1e-60 0\n3 0 1 2\n");
  expect_one_error(train_meshes + "out", "meshes/2/5.off");
  EXPECT_FALSE(exists(folder / "out"));

  folder.write("meshes/2/5.off", good);
  EXPECT_EQ(ask_of(2, train_meshes + "out --resume").at("shapes"), 6);
}

TEST_F(Mpirun, ResumesATrainingWhoseRankWasKilled) {
  add_shapes();
  const std::string shapes = "train bags.toml --data shapes --device cpu --out ";
  ask_of(2, shapes + "unbroken");
  kill_a_rank(shapes + "out", "out.checkpoint", "unsupervised/codes");
  copy(folder / "out.checkpoint", folder / "alone.checkpoint");
  EXPECT_THAT(run_on(2, shapes + "out --resume").err, Says("Resuming from"));
  EXPECT_TRUE(bytes("out") == bytes("unbroken"));
  EXPECT_THAT(run(shapes + "alone --resume").err, Says("Resuming from"));
  EXPECT_LT(relative_error(dictionary_of("alone"), dictionary_of("unbroken")), 1e-2);

  kill_a_rank(train_bits + "out", "out.checkpoint", "dictionary/codes");
  EXPECT_THAT(run_on(3, train_bits + "out --resume").err, Says("Resuming from"));
  ask(train_bits + "unbroken --overwrite");
  EXPECT_NEAR(attribute_score("out"), attribute_score("unbroken"), 0.005);
}

TEST_F(Mpirun, ResumesARunWhoseRankWasKilled) {
  const std::string checkpoint = "out/trials/attributes-split2.1.checkpoint";
  kill_a_rank(run_bits + "out", checkpoint, "dictionary/codes");
  const Finished resumed = run_on(2, run_bits + "out --resume --json");
  EXPECT_THAT(resumed.err, Says("Resuming from " + checkpoint));
  EXPECT_EQ(nlohmann::json::parse(resumed.out)["results"], ask(run_bits + "unbroken")["results"]);
  EXPECT_TRUE(contents("out/models") == contents("unbroken/models"));
}

TEST_F(Mpirun, LearnsADictionaryThatAnotherNumberOfRanksResumes) {
  Random random(1);
  folder.write("signals.npy", encode_npy(random_unit_rows(2000, 12, random)));
  const std::string train =
      "train dictionary --data signals.npy --set dictionary.atoms=140 --set dictionary.batch=100 "
      "--set dictionary.epochs=3 --device cpu --out ";
  ask(train + "alone");
  kill_a_rank(train + "out/model", "out/model.checkpoint", "inertia");
  ask_of(3, train + "out/model --resume");
  EXPECT_EQ(read_bytes(folder / "out/model"), read_bytes(folder / "alone"));
}

}  // namespace taskdict
