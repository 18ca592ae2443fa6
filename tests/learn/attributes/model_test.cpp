#include "learn/attributes/model.hpp"
#include "backend/cpu/cpu_backend.hpp"
#include "core/parallel.hpp"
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

TEST_F(AttributeModels, ADamagedOneIsRefusedByName) {
  StoredModel stored = to_stored(train());
  stored.arrays["usage"] = Matrix<float>(1, 3);
  EXPECT_THAT([&] { to_binary_model(stored, "my.model"); },
              IsRefusedWith("my.model", "usage of 1 x 3"));
}

}  // namespace taskdict
