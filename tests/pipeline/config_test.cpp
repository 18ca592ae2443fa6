#include "pipeline/config/config.hpp"

#include "support/support.hpp"

namespace taskdict {
namespace {

const Path source_folder = TASKDICT_SOURCE_DIR;

JobConfig config_from(const std::string& toml, const Words& assignments = {}) {
  const ScratchFolder folder;
  return load_config(folder.write("my.toml", toml), assignments);
}

auto loading(const std::string& toml, const Words& assignments = {}) {
  return [=] { config_from(toml, assignments); };
}

}  // namespace

TEST(JobConfig, AssignmentsFollowTheFileAndNeedNoQuotes) {
  const JobConfig config =
      config_from("[coding]\nlambda = 1\nlambda2 = 2",
                  {"coding.lambda=.5", "coding.solver = fista", "dictionary.samples=1e3",
                   "run.methods=[supervised, vq]", "data.labels=my labels.csv"});
  EXPECT_EQ(config.shapes.coding.lambda, 0.5);
  EXPECT_EQ(config.shapes.coding.lambda2, 2);
  EXPECT_EQ(config.shapes.coding.solver, Solver::fista);
  EXPECT_EQ(config.shapes.dictionary.samples, 1000);
  EXPECT_THAT(config.shape_protocol.methods,
              testing::ElementsAre(RetrievalMethod::supervised, RetrievalMethod::vq));
  EXPECT_EQ(config.shape_protocol.labels, "my labels.csv");
}

TEST(JobConfig, AnUnknownKeyNamesItsLineAndTheNearestKey) {
  EXPECT_THAT(
      loading("[coding]\n\nlamda = 1\n[dictionary]\natom = 3"),
      IsRefusedWith("my.toml:3: unknown key coding.lamda; did you mean coding.lambda?",
                    "my.toml:5: unknown key dictionary.atom; did you mean dictionary.atoms?"));
  EXPECT_THAT(loading("margin = 1"), IsRefusedWith("did you mean loss.margin?"));
  EXPECT_THAT(loading("[training]\natoms = 1"), IsRefusedWith("did you mean dictionary.atoms?"));
  EXPECT_THAT(loading("[codign]"), IsRefusedWith("unknown key codign"));
  EXPECT_THAT(loading("", {"los.alpha=1"}), IsRefusedWith("--set los.alpha=1", "loss.alpha?"));
}

TEST(JobConfig, ABadValueNamesItsKeyAndWhatIsValid) {
  EXPECT_THAT(loading("coding.solver = 'fsta'"),
              IsRefusedWith("coding.solver", "did you mean \"fista\"?"));
  EXPECT_THAT(loading("coding.lambda = -1"), IsRefusedWith("coding.lambda", "at least 0, not -1"));
  EXPECT_THAT(loading("coding.lambda = nan"), IsRefusedWith("coding.lambda", "not nan"));
  EXPECT_THAT(loading("coding.lambda = '1'"), IsRefusedWith("coding.lambda", "a number"));
  EXPECT_THAT(loading("coding.lambda = [0.1, 0.2]"),
              IsRefusedWith("coding.lambda", "not this array"));
  EXPECT_THAT(loading("dictionary.atoms = 2.5"), IsRefusedWith("dictionary.atoms", "whole number"));
  EXPECT_THAT(loading("coding.nonnegative = 1"), IsRefusedWith("true or false"));
  EXPECT_THAT(loading("run.methods = []"), IsRefusedWith("run.methods"));
  EXPECT_THAT(loading("run.methods = ['vq', 'vq']"), IsRefusedWith("run.methods", "twice"));
  EXPECT_THAT(loading("descriptor.hks.first_time = 20"), IsRefusedWith("descriptor.hks.last_time"));
  EXPECT_THAT(loading("\nseed = = 1"), IsRefusedWith("my.toml:2"));
  EXPECT_THAT(loading("", {"seed"}), IsRefusedWith("KEY=VALUE"));
}

TEST(JobConfig, TheResolvedFileReadsBackToItself) {
  const std::string resolved =
      to_toml(config_from("", {"coding.lambda=0.1234567890123456", "seed=9",
                               R"(data.labels='a\"b')", "run.methods=vq"}));
  EXPECT_THAT(resolved, testing::HasSubstr("lambda = 0.1234567890123456\n"));
  EXPECT_EQ(to_toml(config_from(resolved)), resolved);
}

TEST(JobConfig, TheTaskDecidesWhichKeysExist) {
  const JobConfig config = config_from("preprocess.blocks = [3, 4]\ntask = 'attributes'");
  EXPECT_THAT(config.attributes.preprocess.blocks, testing::ElementsAre(3, 4));
  EXPECT_EQ(to_toml(config_from(to_toml(config))), to_toml(config));
  EXPECT_THAT(loading("dictionary.atoms = 3", {"task=attributes"}),
              IsRefusedWith("did you mean dictionary.m"));
  EXPECT_THAT(loading("task = 'atributes'"),
              IsRefusedWith("my.toml", "did you mean \"attributes\"?"));
  EXPECT_THAT(loading("task = 'attributes'\npreprocess.blocks = [0]"),
              IsRefusedWith("preprocess.blocks"));
  EXPECT_THAT(loading("task = 'attributes'\ndictionary = {min_atoms = 9, max_atoms = 8}"),
              IsRefusedWith("dictionary.min_atoms (9)"));
}

TEST(JobConfig, InstalledOnesNeedNoPath) {
  const std::string faust =
      to_toml(load_config(source_folder / "configs/litman2014/faust.toml", {}));
  EXPECT_EQ(to_toml(load_config("litman2014/faust", {})), faust);
  EXPECT_EQ(config_from("base = 'awa'").task, Task::attributes);

  const ScratchFolder folder;
  folder.write("shapes", "seed = 7");
  folder.write("attributes/labels.txt", "");
  EXPECT_EQ(load_config(folder.write("a.toml", "base = 'shapes'"), {}).seed, 7);
  EXPECT_EQ(load_config(folder.write("b.toml", "base = 'attributes'"), {}).task, Task::attributes);
}

TEST(JobConfig, AnUnknownNameListsTheNearestOnes) {
  EXPECT_THAT([] { load_config("faust", {}); },
              IsRefusedWith("faust: no such", "are litman2014/faust,"));
  EXPECT_THAT(loading("base = 'shaeps'"), IsRefusedWith("my.toml", "shaeps", "are shapes,"));
  // A missing file is never replaced in silence.
  EXPECT_THAT(loading("base = 'shapes.toml'"),
              IsRefusedWith("shapes.toml: no such", "are shapes,"));
}

TEST(JobConfig, AFileChangesItsBase) {
  const ScratchFolder folder;
  folder.write("common/base.toml", "task = 'attributes'\nseed = 1\nsplit.count = 2");
  const JobConfig config =
      load_config(folder.write("my.toml", "base = 'common/base.toml'\nseed = 3"), {});
  EXPECT_THAT(std::tuple(config.task, config.seed, config.splits),
              testing::FieldsAre(Task::attributes, 3, 2));
  EXPECT_THAT(loading("base = 'my.toml'"), IsRefusedWith("my.toml", "circle"));
}

TEST(JobConfig, EveryShippedFileLoads) {
  for (const auto& file :
       std::filesystem::recursive_directory_iterator(source_folder / "configs")) {
    if (file.is_directory()) continue;
    EXPECT_NO_THROW(load_config(file.path(), {})) << file.path();
  }
}

TEST(JobConfig, TheDefaultsAreThoseOfTheShippedFilesAndOfTheManual) {
  for (const auto& [name, task] : task_names()) {
    JobConfig config;
    config.task = task;
    JobConfig shipped = load_config(source_folder / "configs" / (name + ".toml"), {});
    if (task == Task::shapes) {  // The keys' own defaults are the paper's method.
      EXPECT_EQ(std::exchange(shipped.shapes.weighting, Weighting::none), Weighting::learnt);
      EXPECT_TRUE(std::exchange(shipped.shapes.metric, {}).learn);
      EXPECT_EQ(std::exchange(shipped.shapes.describe.descriptor.kind, DescriptorKind::sihks),
                DescriptorKind::automatic);
      shipped.shape_protocol.methods = config.shape_protocol.methods;
    }
    EXPECT_EQ(to_toml(shipped), to_toml(config));
    const std::string page = read_bytes(source_folder / "docs/config.md");
    const KeyTable settings = bind_keys(config);
    for (const std::string& key : settings.keys()) {
      const std::string row = fmt::format("\n`{}` | `{}` |", key, to_text(settings.get(key)));
      EXPECT_TRUE(key == "task" || page.find(row) != std::string::npos) << row;
    }
  }
}

}  // namespace taskdict
