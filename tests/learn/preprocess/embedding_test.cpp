#include "core/parallel.hpp"
#include "io/array/matrix_file.hpp"
#include "io/text.hpp"
#include "learn/preprocess/fixtures.hpp"

#include <sstream>

namespace taskdict {
namespace {

// Sample i lies near the circle of radius 1 + i mod `classes`: no linear map tells them apart.
Matrix<float> rings(Index count, int classes, Random random) {
  Matrix<float> samples = random_unit_rows(count, 2, random);
  for (Index i = 0; i < count; ++i) {
    const auto radius = static_cast<float>(1 + i % classes + 0.1 * random.normal());
    for (float& entry : samples.row(i)) entry *= radius;
  }
  return samples;
}

PreprocessOptions with_landmarks(Index landmarks) {
  PreprocessOptions options;
  options.embedding.kind = EmbeddingKind::kernel;
  options.embedding.landmarks = landmarks;
  return options;
}

std::vector<std::string> words_of(const Path& file) {
  std::istringstream text(read_text(file));
  return {std::istream_iterator<std::string>(text), {}};
}

}  // namespace

TEST(Embedding, SeparatesRingsAndSharesTheVariance) {
  for (const Index landmarks : {300, 60}) {
    const PreprocessOptions options = with_landmarks(landmarks);
    const TargetSet targets = classes_in_turn(300, 3);
    const auto [preprocessor, training] = fit(rings(300, 3, Random(1)), options, targets);
    EXPECT_THAT(dimensions_of(preprocessor, options), testing::FieldsAre(2, 5));
    EXPECT_TRUE(is_standard(training));
    EXPECT_NEAR(energy(training, 3, 5), options.embedding.principal_share, 1e-5);

    const Matrix<float> fresh =
        preprocess(cpu_backend(), preprocessor, options, rings(300, 3, Random(2)));
    EXPECT_GT(accuracy(fresh, targets), 0.97);
    EXPECT_NEAR(energy(fresh, 0, 5), 1, 0.1);
  }
}

TEST(Embedding, TrainingSamplesDoNotShowTheirOwnLabels) {
  Random random(3);
  const Matrix<float> noise = random_matrix(400, 200, random);
  const TargetSet targets = classes_in_turn(400, 4);
  for (const Index landmarks : {400, 300}) {
    PreprocessOptions options = with_landmarks(landmarks);
    options.embedding.bandwidth = 0.5;
    options.embedding.ridge = 0.01;
    const auto [preprocessor, training] = fit(noise, options, targets);
    EXPECT_NEAR(accuracy(training, targets), 0.25, 0.08);
    EXPECT_GT(accuracy(preprocess(cpu_backend(), preprocessor, options, noise), targets), 0.8);
  }
}

TEST(Embedding, PredictsLabelSetsAndScoresOfAnyScale) {
  Random random(4);
  const Matrix<float> features = random_matrix(200, 2, random);
  TargetSet sets{TargetKind::label_sets, {"right", "up"}, std::vector<std::vector<int>>(200), {}};
  std::vector<float> scores;
  for (Index i = 0; i < 200; ++i) {
    for (const int label : {0, 1}) {
      if (features(i, label) > 0) sets.labels[i].push_back(label);
    }
    scores.push_back(1e30F * (100 + std::sin(features(i, 0) + features(i, 1))));
  }
  for (const TargetSet& targets : {sets, scores_of(scores)}) {
    const Matrix<float> standard_targets = fit(targets.matrix(), {}).training;
    for (const PreprocessOptions& options : {PreprocessOptions(), with_landmarks(5000)}) {
      const Matrix<float> outputs =
          first_columns(fit(features, options, targets).training, standard_targets.cols());
      EXPECT_LT(relative_error(outputs, standard_targets), 0.35);
    }
  }
}

TEST(Embedding, IsLeftOutWhenThereIsNothingToPredict) {
  const Matrix<float> features = rings(9, 3, Random(5));
  const Matrix<float> plain = fit(features, {}).training;
  EXPECT_EQ(fit(features, {}, classes_in_turn(9, 1)).training, plain);
  PreprocessOptions options;
  options.embedding.enabled = false;
  EXPECT_EQ(fit(features, options, classes_in_turn(9, 3)).training, plain);
}

TEST(Embedding, BitsDoNotDependOnThreads) {
  const int threads = thread_count();
  const Matrix<float> features = decaying_columns(2200, 140, 0.98, Random(6));
  PreprocessOptions options = with_landmarks(270);
  options.whiten = true;
  options.embedding.bandwidth = 1;
  set_thread_count(1);
  const FittedPreprocessor alone = fit(features, options, classes_in_turn(2200, 5));
  set_thread_count(3);
  const FittedPreprocessor together = fit(features, options, classes_in_turn(2200, 5));
  set_thread_count(threads);
  EXPECT_TRUE(together.training == alone.training);
  EXPECT_TRUE(together.preprocessor.arrays == alone.preprocessor.arrays);
}

// Linear ridge regression reaches 31%.
TEST(Embedding, ClassifiesUnseenAnimals) {
  REQUIRE_SHARED_DATA();
  const std::vector<std::string> labels = words_of(shared_path("data/awa/labels.txt"));
  const std::vector<std::string> names = words_of(shared_path("data/awa/trainclasses.txt"));
  std::vector<Index> order(labels.size());
  std::iota(order.begin(), order.end(), 0);
  Random(7).shuffle(order);
  std::vector<Index> rows(40 * 90);  // The classes in turn.
  for (Index label = 0; label < 40; ++label) {
    Index place = label;
    for (const Index i : order) {
      if (place >= std::ssize(rows) || labels[i] != names[label]) continue;
      rows[place] = i;
      place += 40;
    }
  }
  const auto features = read_matrix<float>(shared_path("data/awa/features.npy"));
  const Preprocessor preprocessor =
      fit(features.select_rows(std::span(rows).first(2000)), {}, classes_in_turn(2000, 40))
          .preprocessor;
  const Matrix<float> unseen = features.select_rows(std::span(rows).subspan(2000));
  EXPECT_GT(
      accuracy(preprocess(cpu_backend(), preprocessor, {}, unseen), classes_in_turn(1600, 40)),
      0.32);
}

}  // namespace taskdict
