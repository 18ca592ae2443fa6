#include "learn/attributes/model.hpp"
#include "backend/cpu/cpu_backend.hpp"
#include "core/parallel.hpp"
#include "learn/attributes/asymmetric.hpp"
#include "learn/predict/probabilities.hpp"
#include "linalg/vectors.hpp"
#include "support/planted.hpp"

namespace taskdict {

class AttributeModels : public testing::Test {
 protected:
  AttributeModels() { options.objective.max_atoms = 20; }

  BinaryModel train() {
    return train_attribute_model(set, numbers_between(0, 600), {}, options, Random(1), {*backend})
        .model;
  }

  const std::unique_ptr<Backend> backend = make_cpu_backend();
  const FeatureSet set = noisy_classes(900, 6, 20, 0.2F, Random(2));
  const std::vector<Index> held_out = numbers_between(600, 900);
  AttributeOptions options;
};

TEST_F(AttributeModels, EncodingFindsPlantedCodes) {
  // More rows than a block has, and more bits than a word.
  const PlantedAtoms planted(4200, 70, 100, 0.02F, Random(3));
  const Matrix<float> usage(1, 70, std::vector<float>(70, 0.5F));
  const Matrix<double> means(1, 70, column_means(planted.codes.unpacked()));
  const BinaryDictionary dictionary{planted.atoms,
                                    product_of(means.cast<float>(), planted.atoms, {.scale = -1})};
  EXPECT_TRUE(encode_samples(*backend, {dictionary, usage, 0.01}, planted.samples) ==
              planted.codes);
}

TEST_F(AttributeModels, NoSingleFlipImprovesANewSamplesCode) {
  Random random(4);
  const BinaryEncoder encoder{
      {random_matrix(7, 3, random), random_matrix(1, 3, random)}, Matrix<float>(1, 7), 0.1};
  const Matrix<float> samples = random_matrix(50, 3, random);
  const Bits codes = encode_samples(*backend, encoder, samples);
  const auto error = [&](Index i, Index flipped) {
    std::vector<double> sum(encoder.dictionary.offset.values().begin(),
                            encoder.dictionary.offset.values().end());
    for (Index k = 0; k < 7; ++k) {
      for (Index j = 0; j < 3 && codes(i, k) != (k == flipped); ++j)
        sum[j] += encoder.dictionary.atoms(k, j);
    }
    return squared_distance(samples.row(i), sum);
  };
  for (Index i = 0; i < 50; ++i) {
    for (Index k = 0; k < 7; ++k) EXPECT_GT(error(i, k), error(i, -1) - 1e-3);
  }
}

TEST_F(AttributeModels, ClassifyHeldOutSamplesWithAndWithoutTheEmbedding) {
  for (const bool embeds : {true, false}) {
    for (const PredictorKind kind :
         {PredictorKind::ridge, PredictorKind::svm, PredictorKind::means}) {
      options.preprocess.embedding.enabled = embeds;
      options.predictor.kind = kind;
      EXPECT_GT(accuracy_on(*backend, train(), set, held_out), 0.95);
    }
  }
}

TEST_F(AttributeModels, AreTheSameOnAnyNumberOfThreadsAndAfterAFile) {
  options.objective.gamma = options.objective.beta = 0.01;
  options.preprocess.whiten = true;
  options.preprocess.blocks = {15, 5};
  options.preprocess.normalisation = Normalisation::l2;
  const ScratchFolder folder;
  const int threads_before = thread_count();
  set_thread_count(1);
  const BinaryModel model = train();
  write_model(folder / "one", to_stored(model));
  set_thread_count(5);
  write_model(folder / "five", to_stored(train()));
  set_thread_count(threads_before);
  EXPECT_TRUE(read_bytes(folder / "one") == read_bytes(folder / "five"));

  const BinaryModel read = to_binary_model(read_model(folder / "one"), "one");
  const Bits codes = encode_features(*backend, model, set.features);
  EXPECT_TRUE(encode_features(*backend, read, set.features) == codes);
  EXPECT_EQ(predict(read.predictor, codes).labels, predict(model.predictor, codes).labels);
}

TEST_F(AttributeModels, FoldingTheProjectionIntoTheAtomsKeepsTheCodes) {
  options.preprocess.embedding.enabled = false;
  options.preprocess.whiten = true;
  options.preprocess.components = 12;
  const BinaryModel model = train();
  EXPECT_TRUE(
      encode_features(*backend, model, set.features) ==
      encode_samples(*backend, model.encoder,
                     preprocess(*backend, model.preprocessor, options.preprocess, set.features)));
}

TEST_F(AttributeModels, EncodeLongInputsInBlocksAsIfWhole) {
  const BinaryModel model = train();
  const Matrix<float> features = noisy_classes(8192 + 700, 6, 20, 0.2F, Random(3)).features;
  const Bits codes = encode_features(*backend, model, features);
  EXPECT_EQ(codes.cols(), model.bits());
  EXPECT_TRUE(codes == encode_samples(
                           *backend, model.encoder,
                           preprocess(*backend, model.preprocessor, options.preprocess, features)));
  EXPECT_THAT([&] { encode_features(*backend, model, Matrix<float>(0, 3)); },
              IsRefusedWith("3 columns", "trained on 20"));
}

// Many classes that overlap, of which the first is five times as common, in few bits.
class OverlappingClasses : public AttributeModels {
 protected:
  OverlappingClasses() {
    std::vector<Index> rows = numbers_between(0, 3000);
    std::erase_if(rows, [](Index i) { return i % 12 != 0 && i / 12 % 5 != 0; });
    const FeatureSet all = noisy_classes(3000, 12, 16, 0.45F, Random(5));
    uneven = {all.features.select_rows(rows), all.targets.select(rows)};
    options.objective.min_atoms = options.objective.max_atoms = 24;
    options.preprocess.embedding.terms = 100;
  }

  BinaryModel trained(Index first = 0) {
    return train_attribute_model(uneven, numbers_between(first, first + 300), {}, options,
                                 Random(1), {*backend})
        .model;
  }

  FeatureSet uneven;
  const std::vector<Index> others = numbers_between(300, 800);
};

TEST_F(OverlappingClasses, ACodeKeepsTheClassOfItsRealScores) {
  BinaryModel model = trained();
  const Matrix<float> samples = preprocess(*backend, model.preprocessor, options.preprocess,
                                           uneven.features.select_rows(others));
  TargetSet real = {TargetKind::classes, model.predictor.names};
  for (Index i = 0; i < samples.rows(); ++i) {
    std::vector<float> scores(12);
    std::ranges::transform(model.encoder.class_offsets.values(), samples.row(i), scores.begin(),
                           std::plus());
    real.labels.push_back({static_cast<int>(std::ranges::max_element(scores) - scores.begin())});
  }
  const auto kept = [&] {
    return accuracy(predict(model.predictor, encode_samples(*backend, model.encoder, samples)),
                    real);
  };
  EXPECT_GT(kept(), 0.99);
  model.encoder.class_offsets = {};
  EXPECT_LT(kept(), 0.95);
}

TEST_F(OverlappingClasses, ProbabilitiesAreAsSureAsTheAnswersAreRight) {
  for (const PredictorKind kind : {PredictorKind::means, PredictorKind::ridge}) {
    options.predictor.kind = kind;
    // One model's gap has a standard error of 0.035.
    double gap = 0;
    for (const Index first : {0, 250, 500}) {
      std::vector<Index> rows = numbers_between(0, 800);
      rows.erase(rows.begin() + first, rows.begin() + first + 300);
      const BinaryModel model = to_binary_model(to_stored(trained(first)), "model");
      const Bits codes = encode_features(*backend, model, uneven.features.select_rows(rows));
      const Matrix<float> chances = probabilities(model.predictor, codes);
      const TargetSet answers = predict(model.predictor, codes);
      for (Index i = 0; i < chances.rows(); ++i) {
        EXPECT_NEAR(std::reduce(chances.row(i).begin(), chances.row(i).end()), 1, 1e-5);
        EXPECT_EQ(chances(i, answers.labels[i][0]), std::ranges::max(chances.row(i)));
        gap += chances(i, answers.labels[i][0]) / static_cast<double>(chances.rows());
      }
      gap -= accuracy(answers, uneven.targets.select(rows));
    }
    EXPECT_NEAR(gap / 3, 0, 0.06);
  }
}

TEST(Temperature, IsTheOneThatTheLabelsWereDrawnWith) {
  Random random(6);
  const Matrix<float> outputs = random_matrix(3000, 3, random);
  TargetSet classes = {TargetKind::classes, {"a", "b", "c"}};
  TargetSet sets = {TargetKind::label_sets, {"a", "b", "c"}, std::vector<std::vector<int>>(3000)};
  for (Index i = 0; i < 3000; ++i) {
    std::vector<double> weights;
    for (int c = 0; c < 3; ++c) {
      weights.push_back(std::exp(outputs(i, c) / 0.4));
      if (random.uniform() * (1 + std::exp((0.5 - outputs(i, c)) / 2)) < 1)
        sets.labels[i].push_back(c);
    }
    classes.labels.push_back({static_cast<int>(random.weighted(weights))});
  }
  EXPECT_NEAR(best_temperature(outputs, classes), 0.4, 0.03);
  EXPECT_NEAR(best_temperature(outputs, sets), 2, 0.2);
}

TEST(ReconstructionScales, AreTheInverseLengthsWhicheverCodesComeTogether) {
  Random random(7);
  const BinaryDictionary dictionary{random_matrix(85, 20, random), random_matrix(1, 20, random)};
  const Bits codes = positive_entries(random_matrix(300, 85, random));
  const std::vector<float> scales = reconstruction_scales(dictionary, codes);
  const Matrix<float> sums = product_of(codes.unpacked(), dictionary.atoms, {.scale = -1});
  for (Index i = 0; i < 300; i += 13) {
    EXPECT_NEAR(scales[i] * std::sqrt(squared_distance(sums.row(i), dictionary.offset.row(0))), 1,
                1e-4);
    EXPECT_EQ(reconstruction_scales(dictionary, codes.select_rows({&i, 1})),
              std::vector{scales[i]});
  }
}

TEST_F(AttributeModels, LearnFromFewDistinctRowsWithManyCopies) {
  for (const Index distinct : {6, 24}) {
    for (const Index terms : {50, 600}) {
      std::vector<Index> rows = numbers_between(0, 360);
      for (Index& row : rows) row %= distinct;
      const FeatureSet copies = {set.features.select_rows(rows), set.targets.select(rows)};
      options.preprocess.embedding.terms = terms;
      rows = numbers_between(0, 360);
      const BinaryModel model =
          train_attribute_model(copies, rows, {}, options, Random(1), {*backend}).model;
      EXPECT_EQ(accuracy_on(*backend, model, copies, rows), 1) << distinct << " " << terms;
    }
  }
}

TEST_F(AttributeModels, ADamagedOneIsRefusedByName) {
  StoredModel stored = to_stored(train());
  stored.arrays["usage"] = Matrix<float>(1, 3);
  EXPECT_THAT([&] { to_binary_model(stored, "my.model"); },
              IsRefusedWith("my.model", "usage of 1 x 3"));
}

}  // namespace taskdict
