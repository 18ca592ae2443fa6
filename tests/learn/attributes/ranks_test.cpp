// The attribute learner on several ranks, against itself on one.
#include <fmt/format.h>

#include "backend/cpu/cpu_backend.hpp"
#include "io/array/npy.hpp"
#include "learn/preprocess/bands.hpp"
#include "support/planted.hpp"
#include "support/thread_ranks.hpp"

namespace taskdict {

class AttributeRanks : public testing::Test {
 protected:
  AttributeRanks() {
    options.preprocess.embedding.enabled = false;
    options.objective = {.lambda = 0.05, .max_atoms = 10, .passes = 3};
  }

  static Matrix<float> share_of(const Matrix<float>& all, const Communicator& ranks) {
    return all.select_rows(numbers_between(ranks.first_of(ranks.own(), all.rows()),
                                           ranks.first_of(ranks.own() + 1, all.rows())));
  }

  /// The first fifth of the samples are left out, so the first of seven ranks has none to train on.
  void expect_one_model(const std::string& name, double tolerance = 1e-5) {
    SCOPED_TRACE(name);
    const auto learn = [&](Communicator& ranks) {
      FeatureSet own = {share_of(set.features, ranks), set.targets};
      own.rows_elsewhere = set.samples() - own.features.rows();
      const std::unique_ptr<Backend> backend = make_cpu_backend();
      const auto [model, history, codes] =
          train_attribute_model(own, numbers_between(set.samples() / 5, set.samples()),
                                folder.path(), options, Random(1), {*backend, quiet, ranks});
      Matrix<double> objective(std::ssize(history), 1);
      std::ranges::transform(history, objective.data(), &ObjectiveTerms::total);
      const Bits encoded = encode_features(*backend, model, set.features);
      return std::vector{objective.cast<float>(), codes.unpacked(), encoded.unpacked(),
                         model.predictor.weights, model.predictor.biases};
    };
    for (const Index count : {2, 7}) expect_as_on_one_rank(count, tolerance, learn);
  }

  FeatureSet set = noisy_classes(150, 5, 12, 0.3F, Random(1));
  AttributeOptions options;
  ScratchFolder folder;
  Monitor quiet;
};

// The 1,300 samples make three blocks, which the ranks cut across.
TEST_F(AttributeRanks, AgreeInTheSumsOfOneStep) {
  const PlantedAtoms planted(1300, 6, 12, 0.2F, Random(2));
  const BinaryDictionary dictionary = {planted.atoms, {1, 12}};
  const auto sums = [&](Communicator& ranks) {
    const std::unique_ptr<Backend> backend = make_cpu_backend();
    const Matrix<float> own = share_of(planted.samples, ranks);
    const DeviceSamples samples(*backend, own, RowPartition(own.rows(), ranks));
    const Bits codes = samples.assign(planted.codes, dictionary, {6, 0}, {});
    Random random(3);
    return std::vector{codes.unpacked(), samples.sums(codes),
                       samples.draw_residuals(codes, dictionary, 20, random)};
  };
  for (const Index count : {2, 3}) expect_as_on_one_rank(count, 1e-5, sums);

  ThreadRanks::run(2, [&](ThreadRanks& ranks) {
    const std::unique_ptr<Backend> backend = make_cpu_backend();
    const Matrix<float> own = share_of(planted.samples, ranks);
    const DeviceSamples samples(*backend, own, RowPartition(own.rows(), ranks));
    const std::size_t before = ranks.bytes_sent();
    samples.sums(samples.assign(planted.codes, dictionary, {6, 0}, {}));
    EXPECT_EQ(ranks.bytes_sent() - before, 8 * 650 + 4 * 6 * 12);  // Its codes, and ZᵀX.
  });
}

TEST_F(AttributeRanks, AgreeUnderEveryPreprocessing) {
  PreprocessOptions& steps = options.preprocess;
  steps.blocks = {4, 8};
  steps.normalisation = Normalisation::standardise;
  expect_one_model("standardised");
  steps.components = 8;
  steps.whiten = true;
  expect_one_model("whitened");
  steps = {};
  expect_one_model("polynomial, solved for the samples", 1e-3);
  steps.embedding.terms = 30;
  expect_one_model("polynomial, solved for the terms", 1e-3);
  steps.embedding.kind = EmbeddingKind::kernel;
  expect_one_model("exact embedding", 1e-4);
  steps.embedding.landmarks = 40;
  expect_one_model("landmarks", 1e-4);
  set = noisy_classes(150, 5, 140, 0.1F, Random(1));
  expect_one_model("more columns than rows", 1e-4);
}

// Above 1,024 columns, and above one band of landmarks, the sums take other paths.
TEST_F(AttributeRanks, AgreeInThePreprocessingOfWideFeatures) {
  set = noisy_classes(1100, 5, 1030, 0.05F, Random(1));
  PreprocessOptions whitened = options.preprocess;
  whitened.whiten = true;
  PreprocessOptions embedded;
  embedded.components = 8;
  embedded.embedding = {
      .kind = EmbeddingKind::kernel, .ridge = 1, .landmarks = band_height + 1, .bandwidth = 0.3};
  for (const PreprocessOptions& steps : {whitened, embedded}) {
    expect_as_on_one_rank(2, 1e-4, [&](Communicator& ranks) {
      const Matrix<float> own = fit_preprocessor(share_of(set.features, ranks), set.targets, steps,
                                                 Random(1), {*make_cpu_backend(), quiet, ranks})
                                    .training;
      // Unlike the axes, these products cannot turn.
      const Matrix<float> some =
          RowPartition(own.rows(), ranks).select_rows(own, numbers_between(500, 600));
      return std::vector{product_of(some, some, {.b = Transpose::yes})};
    });
  }
}

TEST_F(AttributeRanks, AgreeUnderEveryRelatedness) {
  folder.write("hierarchy", "all a\nall b\na class0\na class1\nb class2\nb class3\nb class4\n");
  folder.write("matrix", "1 .5 0 0 0\n.5 1 0 0 0\n0 0 1 0 .2\n0 0 0 1 0\n0 0 .2 0 1\n");
  std::string lines;
  for (int i = 0; i < 75; ++i) lines += fmt::format("{} {} 1\n", i, i + 75);
  folder.write("pairs", lines);
  options.objective.beta = options.objective.gamma = 0.01;
  using enum RelatednessSource;
  for (const auto& [source, name] : {std::pair(labels, "labels"),
                                     {overlap, "overlap"},
                                     {hierarchy, "hierarchy"},
                                     {matrix, "matrix"},
                                     {neighbours, "neighbours"},
                                     {pairs, "pairs"}}) {
    options.relatedness.source = source;
    options.relatedness.file = name;
    expect_one_model(name);
  }
}

TEST_F(AttributeRanks, AgreeForEveryTargetAndPredictor) {
  options.objective.gamma = 0.01;
  options.predictor.kind = PredictorKind::ridge;
  expect_one_model("ridge");
  options.predictor.kind = PredictorKind::svm;
  expect_one_model("svm", 1e-4);
  set.targets.kind = TargetKind::label_sets;
  for (int i = 0; i < 150; i += 5) set.targets.labels[i].push_back(1 + i % 4);
  expect_one_model("label sets");
  set.targets = {TargetKind::scores, {}, {}, {}};
  for (Index i = 0; i < 150; ++i) set.targets.scores.push_back(set.features(i, 0));
  expect_one_model("scores");
  set.targets = {};
  options.predictor.clusters = 3;
  expect_one_model("clusters");
}

TEST_F(AttributeRanks, AgreeInANewPredictorOnAnEarlierDictionary) {
  const BinaryModel earlier = train_attribute_model(set, numbers_between(0, 150), {}, options,
                                                    Random(1), {*make_cpu_backend()})
                                  .model;
  const FeatureSet novel = noisy_classes(60, 3, 12, 0.3F, Random(2));
  expect_as_on_one_rank(3, 1e-5, [&](Communicator& ranks) {
    return std::vector{with_new_predictor(earlier, share_of(novel.features, ranks), novel.targets,
                                          {}, Random(1), {*make_cpu_backend(), no_monitor(), ranks})
                           .model.predictor.weights};
  });
}

TEST_F(AttributeRanks, EachReadOnlyTheirShareOfTheFeatures) {
  Random random(1);
  Matrix<float> all = random_matrix(7, 4, random);
  folder.write("labels.txt", "a\nb\na\nb\na\nb\na\n");
  folder.write("rows.npy", encode_npy(all));
  folder.write("columns.npy", encode_npy(all.transposed()));
  std::string text;
  std::string vectors;
  for (Index i = 0; i < 7; ++i) {
    text += fmt::format("{}\n", fmt::join(all.row(i), ","));
    vectors.append("\4\0\0\0", 4).append(reinterpret_cast<const char*>(&all(i, 0)), 16);
  }
  folder.write("rows.csv", text);
  folder.write("rows.fvecs", vectors);
  Matrix<float> spoilt = all;
  spoilt(6, 1) = NAN;
  folder.write("spoilt.npy", encode_npy(spoilt));
  const auto read = [&](const std::string& name, Communicator& ranks) {
    return read_feature_set(folder.path(), {name, "labels.txt", ""}, ranks);
  };
  std::string error_of_one;
  try {
    read("spoilt.npy", alone());
  } catch (const InputError& error) {
    error_of_one = error.what();
  }
  ThreadRanks::run(9, [&](Communicator& ranks) {
    for (const char* name : {"rows.npy", "columns.npy", "rows.csv", "rows.fvecs"}) {
      const FeatureSet own = read(name, ranks);
      EXPECT_EQ(own.features, share_of(all, ranks)) << name;
      EXPECT_EQ(own.samples(), 7) << name;
    }
    if (ranks.own() == 8) {
      EXPECT_THAT([&] { read("spoilt.npy", ranks); },
                  testing::ThrowsMessage<InputError>(error_of_one));
    } else {
      EXPECT_EQ(read("spoilt.npy", ranks).features, share_of(all, ranks));
    }
  });
}

TEST_F(AttributeRanks, MayOutnumberTheSamples) {
  set = noisy_classes(7, 2, 4, 0.3F, Random(1));
  options.preprocess = {};
  options.objective.max_atoms = 2;
  expect_one_model("six samples", 1e-4);
}

}  // namespace taskdict
