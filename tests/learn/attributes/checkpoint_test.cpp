// Snapshots of the learner, and the file that holds them.
#include <fstream>

#include "backend/cpu/cpu_backend.hpp"
#include "io/store/checkpoint_file.hpp"
#include "io/store/fingerprint.hpp"
#include "learn/attributes/model.hpp"
#include "support/every_offer.hpp"
#include "support/planted.hpp"

namespace taskdict {

class Resuming : public testing::Test {
 protected:
  Resuming() {
    options.objective.max_atoms = 8;
    options.objective.passes = 4;
    options.preprocess.embedding.terms = 40;
  }

  std::string train(Checkpoint& checkpoint) {
    const TrainedBinaryModel trained =
        train_attribute_model(set, numbers_between(0, set.features.rows()), {}, options, Random(1),
                              {*backend, quiet, alone(), checkpoint});
    write_model(folder / "model", to_stored(trained.model));
    std::string bytes = read_bytes(folder / "model");
    for (const ObjectiveTerms& terms : trained.history) bytes += fmt::format(" {}", terms.total());
    return bytes;
  }

  /// Returns the snapshots of the unbroken training.
  std::vector<EveryOffer::Stages> resume_from_every_snapshot() {
    EveryOffer unbroken;
    const std::string expected = train(unbroken);
    EXPECT_TRUE(train(no_checkpoint()) == expected);
    EXPECT_GT(unbroken.moments.size(), 3);
    for (std::size_t i = 0; i < unbroken.moments.size(); ++i) {
      EveryOffer resumed;
      resumed.stages = unbroken.moments[i];
      EXPECT_TRUE(train(resumed) == expected) << "from snapshot " << i;
      // No work is repeated, and all the state at the end is the same.
      EXPECT_EQ(resumed.moments.size(), unbroken.moments.size() - i - 1);
      EXPECT_TRUE(resumed.stages["dictionary"].arrays == unbroken.stages["dictionary"].arrays);
    }
    return unbroken.moments;
  }

  const std::unique_ptr<Backend> backend = make_cpu_backend();
  FeatureSet set = noisy_classes(130, 5, 12, 0.4F, Random(2));
  AttributeOptions options;
  ScratchFolder folder;
  Monitor quiet;
};

TEST_F(Resuming, FromEverySnapshotGivesTheSameModel) {
  for (int mix = 0; mix < 8; ++mix) {
    SCOPED_TRACE(mix);
    options.objective.beta = mix % 2 == 0 ? 0 : 0.02;
    options.objective.gamma = mix / 2 % 2 == 0 ? 0 : 0.2;
    options.preprocess.embedding.enabled = mix >= 4;
    EXPECT_EQ(resume_from_every_snapshot().back().contains("preprocess"), mix >= 4);
  }
}

TEST_F(Resuming, KeepsShrunkenBlocksAndFewComponents) {
  options.preprocess.embedding.enabled = false;
  options.preprocess.components = 6;
  options.objective = {.lambda = 0.01, .beta = 0.1, .min_atoms = 6, .max_atoms = 8, .passes = 6};
  options.relatedness.source = RelatednessSource::neighbours;
  options.relatedness.neighbours = 1;
  const EveryOffer::Stages last = resume_from_every_snapshot().back();
  EXPECT_TRUE(last.contains("preprocess"));
  EXPECT_LT(last.at("dictionary").array<double>("block_rows")(0, 0), 130);
}

TEST_F(Resuming, KeepsRegressionAndTheRefillsOfAForcedSize) {
  set = noisy_classes(60, 3, 6, 0, Random(3));
  set.targets.kind = TargetKind::label_sets;
  options.preprocess.embedding.enabled = false;
  options.objective.gamma = 0.5;
  options.objective.min_atoms = 8;
  const EveryOffer::Stages last = resume_from_every_snapshot().back();
  EXPECT_GT(last.at("dictionary").array<double>("refills")(0, 0), 0);
}

TEST_F(Resuming, RefusesASnapshotThatDoesNotFit) {
  options.objective.gamma = options.objective.beta = 0.02;
  EveryOffer whole;
  train(whole);
  Words names;
  for (const auto& [name, array] : whole.stages["dictionary"].arrays) {
    if (name == "better_split") continue;  // Only some passes have it.
    names.push_back(name);
    EveryOffer damaged = whole;
    damaged.stages["dictionary"].arrays[name] = Matrix<float>(3, 77);
    EXPECT_THAT([&] { train(damaged); }, IsRefusedWith("checkpoint is damaged", name));
  }
  // Stored checkpoints have these.
  EXPECT_EQ(names,
            (Words{"block_rows", "calm_passes", "classifier", "codes", "dual_counts", "duals",
                   "history", "most_atoms", "passes_since_growth", "refills", "sums"}));
}

TEST_F(Resuming, DivergenceStopsTrainingAndWritesNoModel) {
  const ObjectiveOptions wild{.gamma = 1e307};
  EXPECT_THAT(
      [&] { learn_dictionary(set.features, set.targets, nullptr, wild, Random(1), {*backend}); },
      IsRefusedWith("training diverged", "objective.gamma"));

  EveryOffer checkpoint;
  train(checkpoint);
  std::filesystem::remove(folder / "model");
  std::get<Matrix<float>>(checkpoint.stages["dictionary"].arrays["sums"])(0, 0) = INFINITY;
  EXPECT_THAT([&] { train(checkpoint); }, IsRefusedWith("training diverged"));

  StoredModel model;
  model.arrays["weights"] = Matrix<float>(1, 2, {1, NAN});
  EXPECT_THAT([&] { write_model(folder / "model", model); },
              IsRefusedWith("training diverged", "weights"));
  EXPECT_FALSE(exists(folder / "model"));
}

class CheckpointFiles : public testing::Test {
 protected:
  CheckpointFiles() {
    snapshot.arrays = {{"a.b", Matrix<float>(1, 2, {0.1F, -0.0F})},
                       {"empty", Matrix<double>(3, 0)},
                       {"third", Matrix<double>(1, 1, {1 / 3.0})},
                       {"words", Matrix<Word>(2, 1, {~Word{0} - 1, 0x7FF0000000000001})}};
    CheckpointFile(path, now, 0).keep("stage", snapshot);
  }

  void open() const { CheckpointFile(path, now); }

  /// Every way of cutting the file short or changing one byte is refused by the file's name.
  static void expect_no_damage_passes(const Path& file, const std::function<void()>& read) {
    const std::string bytes = read_bytes(file);
    read();
    for (std::size_t i = 0; i < bytes.size(); ++i) {
      std::string altered = bytes;
      altered[i] = static_cast<char>(altered[i] ^ 1 << i % 8);
      for (const std::string& bad : {altered, bytes.substr(0, i), bytes + bytes[i]}) {
        std::filesystem::remove(file);  // Truncating it would wait for the disk.
        std::ofstream(file, std::ios::binary) << bad;
        ASSERT_THAT(read, IsRefusedWith(file.string())) << "byte " << i;
      }
    }
  }

  ScratchFolder folder;
  Path path = folder / "my.checkpoint";
  CheckpointIdentity now = {
      {{"seed", Index{3}}, {"blocks", Counts()}, {"file", "caf\xE9"}, {"rate", 1.0}},
      7,
      "0.1.0",
      "cpu"};
  Snapshot snapshot;
};

TEST_F(CheckpointFiles, KeepTheLatestOfEachStageToTheBit) {
  const Snapshot small{{{"third", Matrix<float>(1, 1)}}};
  CheckpointFile second(path, now, 0);
  second.keep("stage2", snapshot);
  second.keep("stage2", small);

  now.device = "cuda";
  CheckpointFile third(path, now);
  EXPECT_EQ(third.earlier()->device, "cpu");
  EXPECT_TRUE(third.recall("stage")->arrays == snapshot.arrays);
  EXPECT_TRUE(third.recall("stage2")->arrays == small.arrays);
  EXPECT_FALSE(third.recall("stag"));
}

TEST_F(CheckpointFiles, AreNotWrittenBeforeTheyAreDue) {
  CheckpointFile rare(folder / "rare", now, 1e9);
  rare.offer("stage", []() -> Snapshot { throw std::logic_error("not due"); });
  rare.keep("stage", snapshot);
  EXPECT_FALSE(rare.earlier());
  EXPECT_FALSE(exists(folder / "rare"));
}

TEST_F(CheckpointFiles, RefuseOtherSettingsOrDataButNotANewKeyAtItsOldValue) {
  now.settings.emplace_back("filters.learn", false);
  EXPECT_NO_THROW(open());
  now.settings.back().second = true;
  EXPECT_THAT([&] { open(); }, IsRefusedWith("my.checkpoint", "learn = false", "learn = true"));
  now.settings.back().first = "unlisted";
  EXPECT_THAT([&] { open(); }, IsRefusedWith("it has no unlisted", "unlisted = true"));
  now.settings.resize(3);
  EXPECT_THAT([&] { open(); }, IsRefusedWith("other settings", "rate = 1", "no rate"));
  now.settings.emplace_back("rate", 1.0);
  now.data = 8;
  EXPECT_THAT([&] { open(); }, IsRefusedWith("my.checkpoint", "other data"));
}

TEST_F(CheckpointFiles, RefuseANewerVersionAndAModel) {
  Archive archive = read_archive(path);
  std::string& header = archive.at("checkpoint.json");
  header.replace(header.find("\"version\": 1"), 12, "\"version\": 99");
  write_archive(path, archive);
  EXPECT_THAT([&] { open(); }, IsRefusedWith("my.checkpoint", "version 99", "newer"));
  EXPECT_THAT([&] { read_model(path); }, IsRefusedWith("not a taskdict model"));
  write_model(path, {});
  EXPECT_THAT([&] { open(); }, IsRefusedWith("not a taskdict checkpoint"));
}

TEST_F(CheckpointFiles, AndModelsAreRefusedIfAnyByteIsChanged) {
  expect_no_damage_passes(path, [&] { open(); });
  StoredModel model;
  model.arrays["dictionary"] = Matrix<float>(2, 2);
  write_model(folder / "my.model", model);
  expect_no_damage_passes(folder / "my.model", [&] { read_model(folder / "my.model"); });
}

TEST(Fingerprints, AreXxh3AndSeeWherePiecesEnd) {
  EXPECT_EQ(Fingerprint().add("").value(), 0x2D06800538D394C2);
  EXPECT_NE(Fingerprint().add("ab").add("c").value(), Fingerprint().add("a").add("bc").value());
  EXPECT_NE(Fingerprint().add("a").add("").value(), Fingerprint().add("").add("a").value());
}

}  // namespace taskdict
