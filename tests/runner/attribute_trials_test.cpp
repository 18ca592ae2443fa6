// The protocol in which the learner meets the baselines.
#include <set>

#include "backend/cpu/cpu_backend.hpp"
#include "baselines/samples.hpp"
#include "io/array/npy.hpp"
#include "learn/attributes/asymmetric.hpp"
#include "report/atom_examples.hpp"
#include "runner/attribute_trials.hpp"

namespace taskdict {

class FeatureTrials : public testing::Test {
 protected:
  // Eight classes of 60, far apart in ten features.
  FeatureTrials() {
    Random random(1);
    Matrix<float> centres = random_matrix(8, 10, random);
    for (float& entry : centres.values()) entry *= 8;
    folder.write("features.npy", encode_npy(around(centres, 480, random).samples));
    std::string labels;
    std::string sets;
    for (int i = 0; i < 480; ++i) {
      labels += fmt::format("c{}\n", i % 8);
      sets += fmt::format("a{},b{}\n", i % 2, i % 8 / 2);
    }
    folder.write("labels.txt", labels);
    folder.write("sets.txt", sets);
    folder.write("table.npy", encode_npy(random_matrix(8, 20, random)));
  }

  static JobConfig config(Words assignments) {
    assignments.insert(assignments.begin(), {"task=attributes", "split.count=2",
                                             "split.novel_train=10", "split.novel_test=20",
                                             "dictionary.min_atoms=24", "dictionary.max_atoms=24"});
    return load_config({}, assignments);
  }

  static double score(const FeatureOutcome& outcome, const std::string& part,
                      const std::string& metric) {
    for (const Score& each : outcome.scores) {
      if (each.part == part && each.metric == metric) return each.value;
    }
    throw std::runtime_error("no " + metric);
  }

  auto planning(const Words& assignments) {
    return [this, assignments] { trials.plan(config(assignments)); };
  }

  ScratchFolder folder;
  std::unique_ptr<Backend> backend = make_cpu_backend();
  AttributeTrials trials{folder.path(), {*backend}};
};

TEST_F(FeatureTrials, EveryMethodServesKnownAndNovelClasses) {
  const JobConfig plain = config({"data.novel_classes=c6, c7", "data.attributes=table.npy"});
  trials.plan(plain);
  for (const auto& [name, method] : feature_method_names()) {
    const FeatureOutcome outcome = trials.run(plain, method, 0);
    EXPECT_GT(score(outcome, "", "accuracy"), 0.9) << name;
    EXPECT_GT(score(outcome, "", "known_map"), 0.7) << name;
    // The predicted class tells unseen ones apart only by luck.
    if (method != FeatureMethod::predicted_class) {
      EXPECT_GT(score(outcome, "novel", "accuracy"), 0.9) << name;
      EXPECT_GT(score(outcome, "novel", "clustering_accuracy"), 0.75) << name;
      EXPECT_GT(score(outcome, "", "unseen_map"), 0.75) << name;
    }
    EXPECT_LE(score(outcome, "", "mixed_map"), score(outcome, "", "unseen_map")) << name;
    if (method == FeatureMethod::features) continue;
    EXPECT_GT(score(outcome, "", "map"), 0.7) << name;
    EXPECT_EQ(score(outcome, "", "atoms"), name == "manual-attributes"                        ? 20
                                           : name == "classemes" || name == "predicted-class" ? 6
                                                                                              : 24)
        << name;
  }
}

TEST_F(FeatureTrials, RetrievalOfHeldOutClassesIsThatOfBruteForce) {
  Random random(4);
  folder.write("features.npy",
               encode_npy(around(random_matrix(8, 10, random), 480, random).samples));
  for (const std::string ranking : {"hamming", "asymmetric"}) {
    const JobConfig held = config({"data.novel_classes=c6, c7", "retrieval.ranking=" + ranking});
    const auto [known, novel] = trials.plan(held)[0];
    const FeatureOutcome outcome = trials.run(held, FeatureMethod::attributes, 0);
    const BinaryModel& model = outcome.trained->model;
    // The rows as queries, and below them as entries.
    Matrix<float> queries;
    Matrix<float> entries =
        encode_features(*backend, model, trials.data(held).features, &queries).unpacked();
    if (ranking == "hamming") {
      queries = entries;
    } else {
      const Matrix<float> ones(480, 1, std::vector(480, 1.0F));
      const auto& [atoms, offset] = model.encoder.dictionary;
      entries = search_vectors(product_of(side_by_side(entries, ones), stacked(atoms, offset)));
    }
    const auto map = [&](std::vector<Index> asking, const std::vector<Index>& gallery) {
      for (Index& row : asking) row += 480;
      return gallery_retrieval(stacked(entries, queries).cast<double>(), asking, gallery,
                               Metric::l2,
                               [](Index query, Index row) {
                                 return query % 480 == row     ? Relevance::excluded
                                        : query % 8 == row % 8 ? Relevance::relevant
                                                               : Relevance::irrelevant;
                               })
          .scores.map;
    };
    std::vector<Index> all = known.test;
    all.insert(all.end(), novel.test.begin(), novel.test.end());
    EXPECT_NEAR(score(outcome, "", "known_map"), map(known.test, known.test), 1e-3) << ranking;
    EXPECT_NEAR(score(outcome, "", "unseen_map"), map(novel.test, novel.test), 1e-3) << ranking;
    EXPECT_NEAR(score(outcome, "", "mixed_map"), map(novel.test, all), 1e-3) << ranking;
  }
}

TEST_F(FeatureTrials, EveryMethodServesLabelSets) {
  const JobConfig sets = config({"data.labels=sets.txt", "retrieval.shared_labels=2"});
  for (const auto& [name, method] : feature_method_names()) {
    if (method == FeatureMethod::manual_attributes) continue;
    const FeatureOutcome outcome = trials.run(sets, method, 0);
    EXPECT_EQ(outcome.scores.front().metric, method == FeatureMethod::features ? "f1" : "map");
    EXPECT_GT(outcome.scores.front().value, 0.7) << name;
  }
}

TEST_F(FeatureTrials, NoMethodLearnsFromHeldOutLabels) {
  Random random(2);
  folder.write("features.npy", encode_npy(random_matrix(480, 200, random)));
  const JobConfig noise =
      config({"split.test=0.5", "split.validation=5", "data.attributes=table.npy"});
  for (const auto& [name, method] : feature_method_names()) {
    EXPECT_NEAR(score(trials.run(noise, method, 0), "", "accuracy"), 0.125, 0.07) << name;
  }
}

TEST_F(FeatureTrials, BaselinesGetTheSizeThatTheDictionaryFinds) {
  trials.plan(config({}));
  EXPECT_FALSE(trials.uses(FeatureMethod::lsh, "objective.lambda"));
  const JobConfig adaptive = config({"dictionary.min_atoms=1", "objective.lambda=2"});
  trials.plan(adaptive);
  EXPECT_TRUE(trials.uses(FeatureMethod::lsh, "objective.lambda"));
  EXPECT_FALSE(trials.uses(FeatureMethod::features, "objective.lambda"));
  const double bits = score(trials.run(adaptive, FeatureMethod::lsh, 1), "", "atoms");
  EXPECT_LT(bits, 24);
  EXPECT_EQ(score(trials.run(adaptive, FeatureMethod::attributes, 1), "", "atoms"), bits);
}

TEST_F(FeatureTrials, ASweepOfNovelLabelsLearnsOnceAndScoresAsIfAfresh) {
  const JobConfig none = config({"split.novel_classes=3", "split.novel_train=0"});
  const JobConfig some = config({"split.novel_classes=3", "split.novel_train=2"});
  EXPECT_TRUE(trials.plan(none)[0].novel.train.empty());
  EXPECT_EQ(trials.plan(some)[0].novel.train.size(), 6);
  const FeatureOutcome first = trials.run(none, FeatureMethod::attributes, 0);
  EXPECT_EQ(score(first, "novel", "accuracy"), score(first, "novel", "clustering_accuracy"));
  EXPECT_NE(trials.run(none, FeatureMethod::attributes, 1).trained, first.trained);
  const FeatureOutcome second = trials.run(some, FeatureMethod::attributes, 0);
  EXPECT_EQ(second.trained, first.trained);

  const FeatureOutcome fresh =
      AttributeTrials(folder.path(), {*backend}).run(some, FeatureMethod::attributes, 0);
  ASSERT_EQ(second.scores.size(), fresh.scores.size());
  for (const auto& [part, metric, value] : fresh.scores)
    EXPECT_EQ(score(second, part, metric), value);
  EXPECT_NE(
      trials.run(config({"split.novel_classes=3", "seed=1"}), FeatureMethod::attributes, 0).trained,
      first.trained);
}

TEST_F(FeatureTrials, DrawsOtherNovelClassesInEachSplit) {
  const auto classes_of = [](const std::vector<Index>& rows) {
    std::set<Index> classes;
    for (const Index row : rows) classes.insert(row % 8);
    return classes;
  };
  const std::vector<FeatureSplit> splits = trials.plan(config({"split.novel_classes=3"}));
  EXPECT_NE(classes_of(splits[0].novel.test), classes_of(splits[1].novel.test));
  for (const auto& [known, novel] : splits) {
    std::set<Index> all = classes_of(known.train);
    EXPECT_EQ(all.size(), 5);
    all.merge(classes_of(novel.train));
    EXPECT_EQ(all.size(), 8);
  }
}

TEST_F(FeatureTrials, ManualAttributesFollowTheirListOfClasses) {
  folder.write("rows.txt", "1 c5\n2 c0\n3 c2\n");
  folder.write("table.txt", "1 0\n0 1\n1 1\n");
  const JobConfig listed = config({"data.attributes=table.txt", "data.attribute_classes=rows.txt"});
  EXPECT_EQ(manual_attributes(trials.data(listed).targets, {"c0", "c5"}, folder.path(),
                              listed.feature_protocol),
            Matrix<float>(2, 2, {0, 1, 1, 0}));

  const std::string manual = "run.methods=manual-attributes";
  EXPECT_THAT(planning({manual}), IsRefusedWith("needs data.attributes"));
  EXPECT_THAT(planning({manual, "data.attributes=table.txt"}),
              IsRefusedWith("table.txt", "3 rows", "8 classes"));
  EXPECT_THAT(planning({manual, "data.attributes=table.txt", "data.attribute_classes=rows.txt"}),
              IsRefusedWith("rows.txt", "c1", "0 times"));
}

TEST_F(FeatureTrials, RefusesWhatTheDataCannotServe) {
  EXPECT_THAT(planning({"split.novel_classes=7"}), IsRefusedWith("fewer than two of the 8"));
  EXPECT_THAT(planning({"split.novel_classes=2", "data.novel_classes=c0,c1"}),
              IsRefusedWith("both set"));
  EXPECT_THAT(planning({"split.novel_classes=2", "data.labels=sets.txt"}),
              IsRefusedWith("one label a sample"));
  EXPECT_THAT(planning({"data.classes=c0,c9"}), IsRefusedWith("data.classes", "c9"));
  EXPECT_THAT(planning({"data.classes=c0,", "run.methods=itq"}), IsRefusedWith("itq", "two"));
}

TEST_F(FeatureTrials, TheFingerprintFollowsEveryFileThatIsRead) {
  const auto fingerprint = [&] {
    AttributeTrials fresh(folder.path(), {*backend});
    fresh.plan(config({"data.attributes=table.npy"}));
    return fresh.fingerprint();
  };
  std::set<std::uint64_t> seen = {fingerprint(), fingerprint()};
  Random random(3);
  folder.write("table.npy", encode_npy(random_matrix(8, 20, random)));
  seen.insert(fingerprint());
  folder.write("features.npy", encode_npy(random_matrix(480, 10, random)));
  seen.insert(fingerprint());
  folder.write("labels.txt", "c1" + read_bytes(folder / "labels.txt").substr(2));
  seen.insert(fingerprint());
  EXPECT_EQ(seen.size(), 4);
}

TEST_F(FeatureTrials, AnAtomThatIsASampleShowsThatSampleFirst) {
  const JobConfig plain = config({"embedding.enabled=false"});
  const FeatureSet& set = trials.data(plain);
  BinaryModel model = trials.run(plain, FeatureMethod::attributes, 0).trained->model;
  model.encoder.dictionary.atoms =
      preprocess(*make_cpu_backend(), model.preprocessor, model.options.preprocess,
                 set.features.select_rows(std::vector<Index>{111}));
  const report::Table table = nearest_samples(model, set, numbers_between(100, 200));
  ASSERT_EQ(table.rows.size(), 1);
  EXPECT_EQ(std::get<std::string>(table.rows[0].cells.at(1)), "row 111: c7");
  EXPECT_THAT(std::get<std::string>(table.rows[0].cells.at(5)), testing::EndsWith("c7"));
}

}  // namespace taskdict
