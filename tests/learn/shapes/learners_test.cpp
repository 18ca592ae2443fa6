#include "backend/cpu/cpu_backend.hpp"
#include "learn/dictionary/unsupervised.hpp"
#include "support/support.hpp"
#include "support/synthetic.hpp"

namespace taskdict {

class Learners : public testing::Test {
 protected:
  /// Equation 7, from its definition.
  double objective(const Matrix<float>& samples, const Matrix<float>& dictionary) {
    const DeviceMatrix<> x(*backend, samples);
    const DeviceMatrix<> d(*backend, dictionary);
    DeviceMatrix<> z(*backend, samples.rows(), dictionary.rows());
    backend->code(x.view(), d.view(), coding, Start::cold, z.view());
    const Matrix<float> codes = z.download();
    double total = 0;
    for (Index i = 0; i < samples.rows(); ++i) {
      std::vector<double> fit(samples.cols());
      for (Index k = 0; k < dictionary.rows(); ++k) {
        total += coding.lambda * std::abs(codes(i, k));
        for (Index j = 0; j < samples.cols(); ++j) fit[j] += codes(i, k) * dictionary(k, j);
      }
      total +=
          (squared_distance(samples.row(i), fit) + coding.lambda2 * squared_norm(codes.row(i))) / 2;
    }
    return total;
  }

  /// Each is one of `atoms`, plus noise.
  Matrix<float> noisy_copies(const Matrix<float>& atoms, Index count) {
    Matrix<float> samples = random_matrix(count, atoms.cols(), random);
    for (Index i = 0; i < samples.size(); ++i) {
      samples.data()[i] = 0.02F * samples.data()[i] + atoms.data()[i % atoms.size()];
    }
    return samples;
  }

  /// How far the worst found of `planted` is from its nearest in `found`.
  static double worst_miss(const Matrix<float>& planted, const Matrix<float>& found) {
    double worst = 0;
    for (Index i = 0; i < planted.rows(); ++i) {
      double nearest = HUGE_VAL;
      for (Index k = 0; k < found.rows(); ++k) {
        nearest = std::min(nearest, squared_distance(planted.row(i), found.row(k)));
      }
      worst = std::max(worst, std::sqrt(nearest));
    }
    return worst;
  }

  const std::unique_ptr<Backend> backend = make_cpu_backend();
  const CodingOptions coding;
  Random random{4};
};

TEST_F(Learners, KMeansFindsPlantedClustersAndTheirRadius) {
  const Matrix<float> planted = random_unit_rows(6, 9, random);
  const Matrix<float> samples = noisy_copies(planted, 1200);
  const Clusters found = k_means(samples, spread_seeds(samples, 6, random), 10, random, {*backend});
  EXPECT_LT(worst_miss(planted, found.centres), 0.01);
  EXPECT_NEAR(found.radius, 0.02 * 3, 0.002);
}

TEST_F(Learners, KMeansReseedsACentreWithoutSamples) {
  const Matrix<float> samples(4, 1, {0, 0, 0, 8});
  const Clusters found = k_means(samples, {2, 1, {1, 1000}}, 3, random, {*backend});
  EXPECT_EQ(found.centres, Matrix<float>(2, 1, {0, 8}));
}

TEST_F(Learners, UnsupervisedLowersItsObjectiveAtEveryPass) {
  const Matrix<float> samples = smooth_descriptors(500, 8, random);
  Matrix<float> dictionary = spread_seeds(samples, 10, random);
  for (int pass = 0; pass < 8; ++pass) {
    const double before = objective(samples, dictionary);
    dictionary = learn_unsupervised(samples, dictionary, coding, 1, random, {*backend});
    EXPECT_LT(objective(samples, dictionary), before);
  }
  for (Index k = 0; k < 10; ++k) EXPECT_NEAR(squared_norm(dictionary.row(k)), 1, 1e-6);
}

TEST_F(Learners, UnsupervisedRecoversPlantedAtomsFromADeadStart) {
  // The samples lie in the first four coordinates, and every atom starts outside them.
  Matrix<float> planted(4, 8);
  Matrix<float> dead(8, 8);
  for (Index k = 0; k < 4; ++k) planted(k, k) = 1;
  for (Index k = 0; k < 8; ++k) dead(k, 4 + k % 4) = 1;
  const Matrix<float> found =
      learn_unsupervised(noisy_copies(planted, 800), dead, coding, 20, random, {*backend});
  EXPECT_LT(worst_miss(planted, found), 0.05);
  EXPECT_LT(worst_miss(found, planted), 0.15);
}

TEST_F(Learners, SparseCodingRecoversPlantedAtomsFromAllSignalsOrSome) {
  const Matrix<float> planted = random_unit_rows(6, 20, random);
  const Matrix<float> signals = noisy_copies(planted, 900);
  for (const Index samples : {900, 400}) {
    const Matrix<float> atoms =
        learn_sparse_dictionary(signals, coding, 6, samples, 20, Random(1), {*backend});
    EXPECT_LT(worst_miss(planted, atoms), 0.05) << samples;
    const Matrix<float> codes = HostCoder(*backend, atoms, coding).dense_codes(signals);
    EXPECT_LT(optimality_residual(signals, atoms, coding, codes), 1e-5) << samples;
  }
}

TEST_F(Learners, UnsupervisedSaysWhenLambdaLeavesNoCode) {
  const Matrix<float> samples = smooth_descriptors(50, 8, random);
  const auto learn = [&] {
    learn_unsupervised(samples, spread_seeds(samples, 4, random), {.lambda = 2}, 3, random,
                       {*backend});
  };
  EXPECT_THAT(learn, IsRefusedWith("coding.lambda = 2", "every code is zero"));
}

TEST_F(Learners, SupervisionHelpsOnUnseenShapesWithEitherOptimiserAndPooling) {
  const SyntheticShapes training(3, 5, 300, Random(2));
  const SyntheticShapes unseen(3, 8, 300, Random(3));
  for (const Optimiser optimiser : {Optimiser::adam, Optimiser::sgd}) {
    for (const Pooling pooling : {Pooling::mean, Pooling::atan}) {
      ShapeOptions options = brief_training(ShapeMethod::unsupervised);
      options.pooling = pooling;
      options.training.optimiser = optimiser;
      options.training.vertices = 200;
      const BagModel start = train_shape_model(training.set, options, random, {*backend}).model;
      options.dictionary.method = ShapeMethod::supervised;
      const auto [model, history] = train_shape_model(training.set, options, random, {*backend});
      EXPECT_LT(history.back().loss, 0.75 * history.front().loss);
      EXPECT_GT(unseen.mean_average_precision(*backend, model),
                unseen.mean_average_precision(*backend, start) + 0.1);
    }
  }
}

TEST_F(Learners, QuantisedBagsAreSharesOfTheArea) {
  const std::vector<DescriptorSet> shapes = {
      make_shape(Matrix<float>(3, 1, {0, 0, 2}), std::vector<double>{1, 2, 1})};
  BagModel model;
  model.options.dictionary.method = ShapeMethod::vq;
  model.dictionary = {2, 1, {0, 2}};
  EXPECT_EQ(encode_shapes(*backend, model, pointers_to(shapes)), Matrix<float>(1, 2, {0.75, 0.25}));
  model.sigma = 1;
  const double first = 0.25 + 0.5 / (1 + std::exp(-2));
  EXPECT_LT(relative_error(encode_shapes(*backend, model, pointers_to(shapes)),
                           Matrix<double>(1, 2, {first, 1 - first})),
            1e-6);
}

}  // namespace taskdict
