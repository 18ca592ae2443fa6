#include "learn/predict/predictor.hpp"

#include <rapidcheck.h>

#include <numeric>

#include "core/parallel.hpp"
#include "learn/predict/agreement.hpp"
#include "learn/predict/samples.hpp"
#include "learn/predict/svm.hpp"
#include "linalg/algebra.hpp"
#include "linalg/vectors.hpp"
#include "support/support.hpp"

namespace taskdict {
namespace {

const std::array<PredictorOptions, 4> every_predictor = {{{.kind = PredictorKind::ridge},
                                                          {.kind = PredictorKind::svm},
                                                          {.kind = PredictorKind::means},
                                                          {.clusters = 4}}};

Matrix<double> centred(Matrix<double> matrix) {
  const std::vector<double> means = column_means(matrix);
  for (Index i = 0; i < matrix.size(); ++i) matrix.data()[i] -= means[i % matrix.cols()];
  return matrix;
}

Matrix<float> plus_row(Matrix<float> matrix, const Matrix<float>& row) {
  for (Index i = 0; i < matrix.size(); ++i) matrix.data()[i] += row(0, i % matrix.cols());
  return matrix;
}

// Four classes of noisy codes, and samples that lie near their reconstructions.
struct Scene {
  Scene(Index count, Index bits, Index features, double noise, Random random)
      : targets(class_targets(classes_in_turn(count, 4), 4)),
        prototypes(coin_flips(4, bits, random)),
        codes(noisy_copies(prototypes, targets.classes(), noise, random)),
        atoms(random_matrix(bits, features, random)),
        offset(random_matrix(1, features, random)),
        samples(reconstructions()) {
    for (float& value : samples.values()) value += static_cast<float>(random.normal());
  }

  Matrix<float> reconstructions() const {
    return plus_row(product_of(codes.unpacked(), atoms), offset);
  }
  // Centred, and of unit mean square norm.
  Matrix<double> standard_reconstructions() const {
    Matrix<double> rows = centred(reconstructions().cast<double>());
    const double scale = std::sqrt(rows.rows() / squared_norm(rows.values()));
    for (double& value : rows.values()) value *= scale;
    return rows;
  }
  Predictor fit(const PredictorOptions& options) const {
    return fit_predictor({samples, codes, atoms, offset}, targets, options, Random(1));
  }
  Matrix<float> outputs(const PredictorOptions& options) const {
    const Predictor predictor = fit(options);
    return plus_row(product_of(codes.unpacked(), predictor.weights), predictor.biases);
  }

  TargetSet targets;
  Bits prototypes;
  Bits codes;
  Matrix<float> atoms;
  Matrix<float> offset;
  Matrix<float> samples;
};

// The normal equations on the rows `training`, with a free bias; then the outputs for all rows.
Matrix<double> ridge_by_definition(const Scene& scene, std::span<const Index> training,
                                   double lambda) {
  const Matrix<double> rows = scene.standard_reconstructions();
  Matrix<double> inputs(rows.rows(), rows.cols() + 1);
  std::ranges::fill(inputs.values(), 1);
  for (Index i = 0; i < rows.rows(); ++i) std::ranges::copy(rows.row(i), inputs.row(i).begin());
  const Matrix<double> seen = inputs.select_rows(training);
  Matrix<double> gram = product_of(seen, seen, {.a = Transpose::yes});
  for (Index j = 0; j < rows.cols(); ++j) gram(j, j) += lambda;
  Matrix<double> weights = product_of(seen, scene.targets.select(training).matrix().cast<double>(),
                                      {.a = Transpose::yes});
  solve_in_place(gram.view(), weights.view());
  return product_of(inputs, weights);
}

std::vector<Index> first_numbers(Index count) {
  std::vector<Index> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

}  // namespace

TEST(Predictor, RidgeIsRegressionOnTheReconstructions) {
  EXPECT_TRUE(rc::check([] {
    Random random(*rc::gen::arbitrary<std::uint64_t>());
    const Index count = 4 + random.below(60);
    const Index bits = 8 + random.below(70);
    Scene scene(count, bits, 1 + random.below(70), 0.3, random.fork("scene"));
    const Index kind = random.below(3);
    if (kind == 1) scene.targets = random_label_sets(count, 5, random);
    if (kind == 2) {
      scene.targets = {TargetKind::scores, {}, {}, std::vector<float>(count)};
      for (float& score : scene.targets.scores) score = static_cast<float>(random.uniform(5, 9));
    }
    RC_ASSERT(relative_error(scene.outputs({.regularisation = 0.3}),
                             ridge_by_definition(scene, first_numbers(count), 0.3)) < 1e-4);
  }));
}

TEST(Predictor, RidgeChoosesTheLeastErrorOnSamplesLeftOut) {
  const Scene scene(24, 30, 20, 0.25, Random(2));
  const Matrix<float> wanted = scene.targets.matrix();
  std::vector<std::pair<double, double>> errors;
  for (int power = -8; power <= 6; ++power) {
    double error = 0;
    for (Index i = 0; i < 24; ++i) {
      std::vector<Index> others = first_numbers(24);
      std::erase(others, i);
      error += squared_distance(ridge_by_definition(scene, others, std::exp2(power)).row(i),
                                wanted.row(i));
    }
    errors.emplace_back(error, std::exp2(power));
  }
  EXPECT_EQ(scene.outputs({}), scene.outputs({.regularisation = std::ranges::min(errors).second}));
}

TEST(Predictor, SvmIsTheMachineOnTheReconstructionsAndAConstant) {
  const Scene scene(90, 25, 10, 0.3, Random(3));
  const Matrix<double> rows = scene.standard_reconstructions();
  Matrix<float> inputs(90, 11);
  std::ranges::fill(inputs.values(), 1.0F);
  for (Index i = 0; i < 90; ++i) std::ranges::copy(rows.row(i), inputs.row(i).begin());
  const Matrix<float> weights =
      Svm(scene.targets.classes(), 4).fit(inputs, {.gamma = 4, .tolerance = 1e-5}, Random(1));
  EXPECT_LT(relative_error(scene.outputs({.kind = PredictorKind::svm, .regularisation = 0.25}),
                           product_of(inputs, weights)),
            0.05);
}

// The classes differ along a short atom, which strong regularisation would lose beside long ones.
TEST(Predictor, CrossValidationFindsAFaintDirection) {
  Scene scene(200, 6, 12, 0.5, Random(4));
  for (float& value : scene.atoms.row(0)) value *= 0.1F;
  std::vector<int> labels(200);
  for (Index i = 0; i < 200; ++i) labels[i] = scene.codes(i, 0) ? 1 : 0;
  scene.targets = class_targets(labels, 2);
  for (const PredictorKind kind : {PredictorKind::ridge, PredictorKind::svm}) {
    EXPECT_GT(accuracy(predict(scene.fit({.kind = kind}), scene.codes), scene.targets), 0.98);
    EXPECT_LT(accuracy(predict(scene.fit({kind, 100}), scene.codes), scene.targets), 0.8);
  }
}

TEST(Predictor, MeansNamesTheNearestMeanSample) {
  const Scene scene(80, 12, 5, 0.4, Random(5));
  Matrix<double> means(4, 5);
  for (Index i = 0; i < 80; ++i) {
    for (Index j = 0; j < 5; ++j) means(i % 4, j) += scene.samples(i, j) / 20;
  }
  const Matrix<float> rows = scene.reconstructions();
  const TargetSet predicted = predict(scene.fit({.kind = PredictorKind::means}), scene.codes);
  for (Index i = 0; i < 80; ++i) {
    const auto distance = [&](Index c) { return squared_distance(rows.row(i), means.row(c)); };
    EXPECT_EQ(predicted.labels[i][0], std::ranges::min(first_numbers(4), {}, distance));
  }
}

TEST(Predictor, EachKindGetsNewSamplesOfPlantedClassesRight) {
  const Scene scene(60, 70, 40, 0.05, Random(6));
  Random random(7);
  const Bits fresh = noisy_copies(scene.prototypes, scene.targets.classes(), 0.05, random);
  for (const PredictorOptions& options : every_predictor) {
    const auto measure = options.clusters > 0 ? matched_accuracy : accuracy;
    EXPECT_EQ(measure(predict(scene.fit(options), fresh), scene.targets), 1);
  }
}

TEST(Predictor, FitsOneSampleAClass) {
  const Scene scene(4, 30, 8, 0, Random(8));
  for (const PredictorOptions& options : every_predictor) {
    EXPECT_EQ(matched_accuracy(predict(scene.fit(options), scene.codes), scene.targets), 1);
  }
}

TEST(Predictor, NamesTheCommonestClassWhenCodesSayNothing) {
  for (const Index bits : {0, 5}) {
    Scene scene(9, bits, 3, 0, Random(9));
    scene.codes = Bits(9, bits);
    scene.targets = class_targets(std::vector{0, 1, 2, 2, 2, 2, 2, 2, 3}, 4);
    for (const PredictorKind kind : {PredictorKind::ridge, PredictorKind::svm}) {
      EXPECT_THAT(predict(scene.fit({.kind = kind}), scene.codes).classes(), testing::Each(2));
    }
    EXPECT_THAT(predict(scene.fit({.clusters = 3}), scene.codes).classes(), testing::Each(0));
  }
}

TEST(Predictor, ClustersNeedNoTargetsButEnoughSamples) {
  Scene scene(6, 10, 4, 0.3, Random(10));
  scene.targets = {};
  EXPECT_THAT(scene.fit({.clusters = 2}).names, testing::ElementsAre("cluster0", "cluster1"));
  EXPECT_THAT([&] { scene.fit({.clusters = 7}); }, IsRefusedWith("classifier.clusters", "7", "6"));
  EXPECT_EQ(predict(scene.fit({}), scene.codes).kind, TargetKind::none);
}

TEST(Predictor, LabelSetsTakeRidgeWhateverTheKind) {
  Scene scene(30, 10, 6, 0.3, Random(11));
  Random random(12);
  scene.targets = random_label_sets(30, 3, random);
  EXPECT_EQ(scene.outputs({.kind = PredictorKind::svm}), scene.outputs({}));
  EXPECT_EQ(scene.outputs({.kind = PredictorKind::means}), scene.outputs({}));
}

TEST(Predictor, AnswersByItsKindOfTargets) {
  const Bits codes = positive_entries({2, 1, {0, 1}});
  Predictor predictor{
      TargetKind::label_sets, {"a", "b", "c"}, {1, 3, {0.5, 0, 0.5}}, {1, 3, {0.1, 0.3, 0.2}}};
  using Labels = std::vector<std::vector<int>>;
  EXPECT_EQ(predict(predictor, codes).labels, (Labels{{1}, {0, 2}}));
  predictor.kind = TargetKind::classes;
  EXPECT_EQ(predict(predictor, codes).labels, (Labels{{1}, {2}}));
  EXPECT_THAT(predict({TargetKind::scores, {}, {1, 1, {2}}, {1, 1, {-5}}}, codes).scores,
              testing::ElementsAre(-5, -3));
}

TEST(Predictor, GivesTheSameBitsOnAnyNumberOfThreads) {
  const Scene scene(597, 43, 20, 0.35, Random(13));
  const int threads = thread_count();
  for (const PredictorOptions& options : every_predictor) {
    set_thread_count(1);
    const Matrix<float> alone = scene.outputs(options);
    set_thread_count(3);
    EXPECT_EQ(scene.outputs(options), alone);
  }
  set_thread_count(threads);
}

}  // namespace taskdict
