// The engine, on a task whose scores are formulas of the config.
#include "backend/cpu/cpu_backend.hpp"
#include "runner/presentation.hpp"
#include "support/thread_ranks.hpp"

namespace taskdict {
namespace {

struct Laboratory {
  Words runs;
  std::size_t fails_after = 1000;
  std::uint64_t data = 1;
  Json validation = {1};
  double shown_alpha = -1;
};

/// The learner's test score rises with α, while its validation score peaks at α = 0.25 (1 + split).
class Formulas final : public Trials {
 public:
  explicit Formulas(Laboratory& laboratory) : laboratory_(laboratory) {}

  Json plan(const JobConfig& config) override {
    if (config.shapes.loss.margin > 5) throw input_error("too wide a margin");
    return Json::array({{{"seed", config.seed}, {"validation", laboratory_.validation}}});
  }
  std::uint64_t fingerprint() const override { return laboratory_.data; }
  Words methods(const JobConfig& /*config*/) const override { return {"baseline", "learner"}; }
  bool uses(const std::string& method, const std::string& key) const override {
    return method == "learner" || key == "seed";
  }

  Trial run(const JobConfig& config, const std::string& method, Index split,
            Checkpoint& /*checkpoint*/) override {
    if (laboratory_.runs.size() == laboratory_.fails_after) throw std::runtime_error("power cut");
    laboratory_.runs.push_back(method);
    const double alpha = method == "learner" ? config.shapes.loss.alpha : 0;
    const double margin = method == "learner" ? config.shapes.loss.margin : 0;
    const auto write = [text = std::to_string(alpha)](const Path& path) {
      write_bytes(path, text);
    };
    return {{{"", "map", alpha / 2 + margin / 10 + 0.01 * split},
             {"validation", "map", 1 - std::abs(alpha - 0.25 * (1 + split))}},
            {{"Loss", "Step", "Loss", {1, 2}, {1.0 + split, 0.5}}},
            {{"models", "model", write}},
            {{"train", 1}}};
  }

  std::string summary(const JobConfig& /*config*/) override { return "Formulas."; }
  Json details() const override { return Json::object(); }
  std::vector<report::Section> illustrate(const JobConfig& config,
                                          const std::map<std::string, Path>& /*models*/) override {
    laboratory_.shown_alpha = config.shapes.loss.alpha;
    return {};
  }

 private:
  Laboratory& laboratory_;
};

class Experiments : public testing::Test {
 protected:
  Experiments() { files.out.path = scratch / "out"; }

  Json run(const std::string& design) {
    files.config = scratch.write("config.toml", "split.count = 2\n" + design);
    return run_experiment(files, load_config(files.config, {}), {*make_cpu_backend(), heard},
                          [&](auto&&...) { return std::make_unique<Formulas>(laboratory); })
        .metrics["results"];
  }

  static Json find(const Json& results, const std::string& method, const std::string& setting) {
    for (const Json& result : results) {
      if (result["method"] == method && result["setting"] == setting) return result;
    }
    return {};
  }

  ScratchFolder scratch;
  ExperimentFiles files;
  Laboratory laboratory;
  struct : Monitor {
    Words warnings;
    void warn(std::string_view warning) override { warnings.emplace_back(warning); }
  } heard;
  const std::string margins = "sweep.loss.margin = [1, 2, 3]\n";
};

TEST_F(Experiments, ReportEverySettingAndRunAnUnaffectedMethodOnce) {
  const Json results = run(margins);
  EXPECT_EQ(std::ranges::count(laboratory.runs, "learner"), 6);
  EXPECT_EQ(std::ranges::count(laboratory.runs, "baseline"), 2);
  EXPECT_NEAR(find(results, "learner", "loss.margin=2")["mean"], 0.455, 1e-12);
  EXPECT_NEAR(find(results, "baseline", "loss.margin=3")["mean"], 0.005, 1e-12);
  EXPECT_TRUE(exists(scratch / "out/models/learner-setting3-split2.model"));
  EXPECT_FALSE(exists(scratch / "out/splits"));
}

TEST_F(Experiments, ChooseInEachSplitByValidationAndNotByTest) {
  const Json learner = find(run("choose.loss.alpha = [1, 0.25, 0.5, 0]"), "learner", "default");
  EXPECT_EQ(learner["chosen"], Json({"loss.alpha=0.25", "loss.alpha=0.5"}));
  EXPECT_NEAR(learner["values"][0], 0.145, 1e-12);
  EXPECT_NEAR(learner["values"][1], 0.28, 1e-12);
  EXPECT_EQ(read_bytes(scratch / "out/models/learner-split1.model"), "0.250000");
  EXPECT_EQ(laboratory.shown_alpha, 0.25);
  EXPECT_EQ(std::ranges::count(laboratory.runs, "baseline"), 2);
}

TEST_F(Experiments, RunEachTrialOnOneOfSeveralRanks) {
  const Json expected = run(margins + "choose.loss.alpha = [0.25, 0.5]");
  // Two ranks take a split each, and three a setting of each split.
  for (const auto& [count, each] : {std::pair(2, 6), {3, 4}}) {
    files.out.path = scratch / std::to_string(count);
    std::vector<Laboratory> own(count);
    ThreadRanks::run(count, [&](Communicator& ranks) {
      const ExperimentResult outcome = run_experiment(
          files, load_config(files.config, {}), {*make_cpu_backend(), no_monitor(), ranks},
          [&](auto&&...) { return std::make_unique<Formulas>(own[ranks.own()]); });
      EXPECT_TRUE(ranks.own() != 0 || outcome.metrics["results"] == expected);
    });
    Index baselines = 0;
    for (const Laboratory& rank : own) {
      EXPECT_EQ(std::ranges::count(rank.runs, "learner"), each);
      baselines += std::ranges::count(rank.runs, "baseline");
    }
    EXPECT_EQ(baselines, 2);
  }
}

TEST_F(Experiments, RefuseABadSettingBeforeAnyTrial) {
  EXPECT_THAT([&] { run("sweep.loss.margin = [1, 9]"); },
              IsRefusedWith("loss.margin=9", "too wide"));
  EXPECT_THAT([&] { run("choose.seed = [1, 2]"); }, IsRefusedWith("cannot vary the splits"));
  laboratory.validation = Json::array();
  EXPECT_THAT([&] { run("choose.loss.alpha = [0, 1]"); },
              IsRefusedWith("needs validation samples"));
  EXPECT_THAT(laboratory.runs, testing::IsEmpty());
}

TEST_F(Experiments, ResumeWhereTheyStopped) {
  files.out.resume = true;
  laboratory.fails_after = 5;
  EXPECT_THROW(run(margins), std::runtime_error);
  laboratory.fails_after = 1000;
  const Json resumed = run(margins);
  EXPECT_EQ(laboratory.runs.size(), 8);

  // A damaged record and a lost model each cost their own trial.
  write_bytes(scratch / "out/trials/learner-setting1-split1.json", "{\"version\": 1, \"pro");
  std::filesystem::remove(scratch / "out/models/learner-setting2-split1.model");
  EXPECT_EQ(run(margins), resumed);
  EXPECT_EQ(laboratory.runs.size(), 10);

  files.out.path = scratch / "unbroken";
  EXPECT_EQ(run(margins), resumed);
}

TEST_F(Experiments, DoNotResumeWithOtherSettingsOrData) {
  run(margins);
  EXPECT_THAT([&] { run(margins); }, IsRefusedWith("--overwrite"));
  files.out.resume = true;
  EXPECT_THAT([&] { run("seed = 4\n" + margins); },
              IsRefusedWith("other settings", "seed = 0", "seed = 4"));
  laboratory.data = 2;
  EXPECT_THAT([&] { run(margins); }, IsRefusedWith("other data"));
}

TEST_F(Experiments, OverwriteAllOfTheirOwnFilesAndNoOthers) {
  run("sweep.seed = [1, 2]");
  ASSERT_TRUE(exists(scratch / "out/splits/setting2-splits.json"));
  const Path mine = scratch.write("out/plots/mine.svg", "<svg/>");
  files.out.overwrite = true;
  run("");
  for (const auto& entry : std::filesystem::recursive_directory_iterator(scratch / "out")) {
    if (!entry.is_regular_file()) continue;
    EXPECT_THAT(entry.path().filename().string(),
                testing::Not(testing::ContainsRegex("setting|map-test")));
  }
  EXPECT_TRUE(exists(mine));
}

TEST_F(Experiments, ResumeTheFolderOfAnotherRelease) {
  const Json results = run("");
  const auto edit = [&](const Path& name, const std::string& from, const std::string& to) {
    std::string text = read_bytes(scratch / name);
    scratch.write(name, text.replace(text.find(from), from.size(), to));
  };
  edit("out/config.toml", "bits = 0\n", "");
  edit("out/trials/learner-split1.json", TASKDICT_VERSION, "0.0.1");
  files.out.resume = true;
  EXPECT_EQ(run(""), results);
  EXPECT_THAT(heard.warnings, testing::ElementsAre(testing::HasSubstr("0.0.1")));
  EXPECT_EQ(laboratory.runs.size(), 4);
  EXPECT_THAT([&] { run("loss.margin = 1"); }, IsRefusedWith("loss.margin = 0.2"));

  edit("out/trials/learner-split1.json", "\"version\":1", "\"version\":99");
  EXPECT_THAT([&] { run(""); }, IsRefusedWith("learner-split1.json", "version 99", "newer"));
}

TEST_F(Experiments, KeepEarlierResultsUntilTheirReplacementIsWhole) {
  run("loss.alpha = 1");
  const std::string metrics = read_bytes(scratch / "out/metrics.json");
  files.out.overwrite = true;
  laboratory.fails_after = 7;
  EXPECT_THROW(run("loss.alpha = 0"), std::runtime_error);
  EXPECT_EQ(read_bytes(scratch / "out/metrics.json"), metrics);
  EXPECT_EQ(read_bytes(scratch / "out/models/learner-split1.model"), "1.000000");

  files.out.overwrite = false;
  EXPECT_THAT([&] { run("loss.alpha = 0"); }, IsRefusedWith("--resume"));
  files.out.resume = true;
  laboratory.fails_after = 8;
  const Json results = run("loss.alpha = 0");
  EXPECT_EQ(Json::parse(read_bytes(scratch / "out/metrics.json"))["results"], results);
  EXPECT_EQ(read_bytes(scratch / "out/models/learner-split1.model"), "0.000000");
  EXPECT_FALSE(exists(scratch / "out/.replacement"));
}

TEST(Presentation, PutsQuotedRowsBesideOursAndAveragesCurves) {
  Design design;
  design.sweep = {{{"size"}, {Index{15}, Index{50}}}};
  design.quoted = {{"A paper", "accuracy", "", {"size=50", "size=99"}, {{"ours", {33, 40}}}}};
  const std::vector<Setting> settings = cross({}, design.sweep);
  const auto record = [](double score) {
    return Record{{{"", "accuracy", score}}, {{"Loss", "Step", "Loss", {1}, {score}}}, {}, ""};
  };
  const std::vector<Finding> findings = {
      {"ours", settings[0], settings[0], {record(0.1), record(0.3)}},
      {"plain", settings[0], {}, {record(0.25), record(0.25)}},
      {"ours", settings[1], settings[1], {record(0.4), record(0.4)}},
      {"plain", settings[1], {}, {record(0.25), record(0.25)}}};
  const std::vector<report::Section> sections = present(findings, design, settings[1]);

  const auto& table = std::get<report::Table>(sections.at(0).blocks.at(1));
  const auto figure = [&](int row, int column) {
    return std::get<report::Figure>(table.rows.at(row).cells.at(column));
  };
  EXPECT_EQ(table.columns, (Words{"size =", "15", "50"}));
  EXPECT_NEAR(figure(0, 1).mean, 20, 1e-9);
  EXPECT_NEAR(figure(0, 1).spread, std::sqrt(200), 1e-9);
  EXPECT_TRUE(figure(1, 1).is_best && figure(0, 2).is_best && !figure(0, 1).is_best);
  EXPECT_TRUE(table.rows.at(2).is_quoted);
  EXPECT_EQ(figure(2, 2).mean, 33);
  EXPECT_EQ(std::get<report::Plot>(sections.at(0).blocks.at(2)).lines.at(0).x,
            (std::vector<double>{15, 50}));

  const auto& loss = std::get<report::Plot>(sections.at(1).blocks.at(0));
  ASSERT_EQ(loss.lines.size(), 3);
  EXPECT_NEAR(loss.lines[0].y.at(0), 0.2, 1e-12);
}

}  // namespace
}  // namespace taskdict
