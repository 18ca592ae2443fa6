// The classifier and the regressor, and their heads.
#include <rapidcheck.h>

#include "backend/cpu/cpu_backend.hpp"
#include "contract/gradient_problem.hpp"
#include "learn/classifier/head.hpp"
#include "learn/classifier/selection.hpp"
#include "learn/predict/agreement.hpp"
#include "support/every_offer.hpp"
#include "support/thread_ranks.hpp"

namespace taskdict {

class TaskDriven : public testing::Test {
 protected:
  TaskDriven() {
    options.atoms = 16;
    options.epochs = 8;
    options.start_epochs = 2;
    options.coding.lambda = 0.1;
    options.coding.lambda2 = 0.01;  // The default suits hundreds of atoms.
  }

  /// They follow the product of the first two columns, of which no linear model learns anything.
  static TargetSet saddle(const Matrix<float>& x, TargetKind kind) {
    TargetSet targets = {kind, {}, {}, {}};
    if (kind != TargetKind::scores) targets.names = {"a", "b"};
    for (Index i = 0; i < x.rows(); ++i) {
      const float product = x(i, 0) * x(i, 1);
      if (kind == TargetKind::scores) {
        targets.scores.push_back(100 + 10 * std::tanh(product));
      } else if (kind == TargetKind::classes) {
        targets.labels.push_back({product > 0 ? 1 : 0});
      } else {
        std::vector<int>& labels = targets.labels.emplace_back();
        if (product > 0) labels.push_back(0);
        if (x(i, 0) > 0) labels.push_back(1);
      }
    }
    return targets;
  }

  TrainedClassifier train(const Matrix<float>& x, const TargetSet& targets,
                          const taskdict::Run& run, ConstView unlabelled = {}) const {
    return train_classifier_model({x, targets, targets.size() - x.rows()},
                                  numbers_between(0, targets.size()), unlabelled, options,
                                  Random(3), run);
  }

  Predictions predict(const ClassifierModel& model, const Matrix<float>& x) const {
    std::optional<HostCoder> coder = coder_of(model, *backend);
    return {model, coder, x};
  }

  std::unique_ptr<Backend> backend = make_cpu_backend();
  Random random{11};
  ClassifierOptions options;
};

TEST_F(TaskDriven, TheSlopesOfEachLossAreItsFiniteDifferences) {
  const Matrix<float> x = random_matrix(5, 2, random);
  for (const TargetKind kind : {TargetKind::classes, TargetKind::label_sets, TargetKind::scores}) {
    TargetSet targets = saddle(x, kind);
    for (float& score : targets.scores) score -= 100;
    const Matrix<float> head = random_matrix(3, output_count(targets), random);
    Matrix<float> slopes = head_outputs(x, head);
    to_slopes(slopes, targets, 0.2);
    const Matrix<double> expected = central_differences(head, 0.01F, [&](const Matrix<float>& at) {
      Matrix<float> outputs = head_outputs(x, at);
      return to_slopes(outputs, targets, 0.2).smoothed;
    });
    EXPECT_LT(relative_error(head_gradient(x, slopes), expected), 1e-3);
  }
  Matrix<float> outputs(1, 2, {0, std::log(3.0F)});
  EXPECT_NEAR(to_slopes(outputs, {TargetKind::classes, {"a", "b"}, {{1}}, {}}, 0.5).plain,
              -std::log(0.75), 1e-6);
}

TEST_F(TaskDriven, TheLinearHeadOfScoresIsRidgeRegression) {
  Matrix<float> x = random_matrix(40, 4, random);
  for (Index i = 0; i < 40; ++i) x(i, 3) = 30 * (x(i, 3) + x(i, 0));
  TargetSet targets = {TargetKind::scores, {}, {}, {}};
  for (Index i = 0; i < 40; ++i) targets.scores.push_back(x(i, 0) - 2 * x(i, 1) + 0.5F);
  const std::vector<double> ridges = {1, 2, 3, 4};
  Matrix<float> head(5, 1);
  fit_linear_head(x, targets, ridges, head, {*backend});

  const Matrix<double> design = side_by_side(x, {40, 1, std::vector<float>(40, 1)}).cast<double>();
  Matrix<double> system = product_of(design, design, {.a = Transpose::yes});
  for (Index j = 0; j < 4; ++j) system(j, j) += ridges[j];
  Matrix<double> expected =
      product_of(design, targets.matrix().cast<double>(), {.a = Transpose::yes});
  solve_in_place(system.view(), expected.view());
  EXPECT_LT(relative_error(head, expected), 1e-3);
}

TEST_F(TaskDriven, TheMixtureFindsTheWeightsThatMadeTheScores) {
  const Matrix<float> first = random_matrix(50, 1, random);
  const Matrix<float> second = random_matrix(50, 1, random);
  TargetSet targets = {TargetKind::scores, {}, {}, {}};
  for (Index i = 0; i < 50; ++i) targets.scores.push_back(0.6F * first(i, 0) + 1.4F * second(i, 0));
  const HeadMixture mixture = best_mixture(first, second, targets);
  EXPECT_NEAR(mixture.of_code, 0.6, 1e-4);
  EXPECT_NEAR(mixture.of_features, 1.4, 1e-4);
}

TEST_F(TaskDriven, AShiftMovesEachPixelAndRepeatsTheEdges) {
  EXPECT_TRUE(rc::check([&] {
    const Counts shape = {*rc::gen::inRange(1, 5), *rc::gen::inRange(1, 5),
                          *rc::gen::inRange(2, 4)};
    const int down = *rc::gen::inRange(-1, 2);
    const int right = *rc::gen::inRange(-1, 2);
    const Matrix<float> image = random_matrix(1, shape[0] * shape[1] * shape[2], random);
    Matrix<float> moved = image;
    for (Index j = 0; j < image.size(); ++j) {
      const Index y = std::clamp<Index>(j / shape[2] / shape[1] - down, 0, shape[0] - 1);
      const Index x = std::clamp<Index>(j / shape[2] % shape[1] - right, 0, shape[1] - 1);
      moved(0, j) = image(0, (y * shape[1] + x) * shape[2] + j % shape[2]);
    }
    Matrix<float> found = image;
    shift_signal(signals_of(image, {}, shape).row(0), shape, down, right, found.row(0));
    RC_ASSERT(relative_error(found, signals_of(moved, {}, shape)) < 1e-4);
  }));
}

TEST_F(TaskDriven, TellsPicturesFromNoiseAndFromSmoothSeries) {
  Matrix<float> pictures(60, 64);
  Matrix<float> series = random_matrix(60, 64, random);
  const auto shape_of = [](const Matrix<float>& x) {
    return find_image_shape(x, RowPartition(60));
  };
  EXPECT_EQ(shape_of(series), Counts());
  for (Index i = 0; i < 60; ++i) {
    const double y = random.uniform(0, 7);
    const double x = random.uniform(0, 7);
    for (Index j = 0; j < 64; ++j) {
      pictures(i, j) = std::hypot(std::floor(j / 8.0) - y, j % 8 - x) < 2.5 ? 1 : 0;
      if (j > 0) series(i, j) += series(i, j - 1);
    }
  }
  EXPECT_EQ(shape_of(pictures), Counts({8, 8}));
  EXPECT_EQ(shape_of(series), Counts());
}

TEST_F(TaskDriven, LearnsWhatNoLinearModelCanForEachKindOfTarget) {
  const Matrix<float> x = random_matrix(300, 2, random);
  const Matrix<float> fresh = random_matrix(300, 2, random);
  const auto answers = [&](TargetKind kind) {
    return predict(train(x, saddle(x, kind), {*backend}).model, fresh).answers();
  };
  EXPECT_GT(accuracy(answers(TargetKind::classes), saddle(fresh, TargetKind::classes)), 0.9);
  EXPECT_GT(label_f1(answers(TargetKind::label_sets), saddle(fresh, TargetKind::label_sets)), 0.9);
  // The scores' own deviation is 5.
  EXPECT_LT(root_mean_square_error(answers(TargetKind::scores).scores,
                                   saddle(fresh, TargetKind::scores).scores),
            1.5);
}

// Only two of the twelve columns matter, and six atoms that reconstruct them all miss those.
TEST_F(TaskDriven, MovingTheAtomsBeatsTheUnsupervisedDictionary) {
  const Matrix<float> x = random_matrix(2500, 12, random);
  const Matrix<float> fresh = random_matrix(300, 12, random);
  options.atoms = 6;
  options.batch = 64;
  const auto accuracy_at = [&](double rate) {
    options.rate = rate;
    return accuracy(
        predict(train(x, saddle(x, TargetKind::classes), {*backend}).model, fresh).answers(),
        saddle(fresh, TargetKind::classes));
  };
  EXPECT_LT(accuracy_at(0), 0.7);
  EXPECT_GT(accuracy_at(0.02), 0.88);
}

TEST_F(TaskDriven, SharesAreTheTermsOfTheLeadOverTheNextClass) {
  ClassifierModel model = {
      options, {}, {{1, 2}, {1, 2, {1, 1}}}, TargetKind::classes, {"a", "b", "c"}};
  model.options.image = {1, 2};
  model.options.coding = {0, 0, true};
  const float half = std::sqrt(0.5F);
  model.dictionary = {2, 2, {-half, half, half, -half}};
  model.code_weights = {2, 3, {9, 9, 9, 1, 5, 2}};
  model.linear_head = {3, 3, {0, 0, 1, 0, 0, 0, 0, 0, 0}};
  // The code is (0, 1), so the outputs are (1, 5, 3).
  const Predictions predictions = predict(model, {1, 2, {1, 0}});
  EXPECT_NEAR(predictions.probabilities()(0, 1), 1 / (1 + std::exp(-2) + std::exp(-4)), 1e-5);
  const auto is = [](Index atom, float share) {
    return testing::FieldsAre(atom, testing::FloatNear(share, 1e-5F));
  };
  EXPECT_THAT(predictions.shares(0, 1), testing::ElementsAre(is(1, 0.75F), is(2, -0.25F)));
}

TEST_F(TaskDriven, UnlabelledRowsShapeTheStart) {
  Matrix<float> x = random_matrix(20, 4, random);
  Matrix<float> unlabelled = random_matrix(200, 4, random);
  for (Index i = 0; i < x.rows(); ++i) x(i, 3) = x(i, 2);
  options.normalisation = Normalisation::none;
  options.epochs = 1;
  const auto reach = [&](ConstView extra) {
    const Matrix<float> atoms =
        train(x, saddle(x, TargetKind::classes), {*backend}, extra).model.dictionary;
    float farthest = 0;  // From the span of the labelled rows.
    for (Index k = 0; k < atoms.rows(); ++k)
      farthest = std::max(farthest, std::abs(atoms(k, 3) - atoms(k, 2)));
    return farthest;
  };
  EXPECT_LT(reach({}), 0.01);
  EXPECT_GT(reach(unlabelled), 0.3);
}

TEST_F(TaskDriven, GoesOnFromEachCheckpointToTheSameBits) {
  const Matrix<float> x = random_matrix(12, 2, random);
  const TargetSet targets = saddle(x, TargetKind::classes);
  options.atoms = 4;
  options.epochs = 2;
  options.coding.lambda = 0;
  EveryOffer whole;
  const TrainedClassifier expected = train(x, targets, taskdict::Run{*backend}.with(whole));
  EXPECT_GT(expected.model.options.coding.lambda, 0);
  ASSERT_GE(whole.moments.size(), 2 + 2 + 6);
  for (const EveryOffer::Stages& moment : whole.moments) {
    EveryOffer resumed;
    resumed.stages = moment;
    const TrainedClassifier found = train(x, targets, taskdict::Run{*backend}.with(resumed));
    EXPECT_EQ(encode_model(to_stored(found.model)), encode_model(to_stored(expected.model)));
    EXPECT_EQ(found.losses, expected.losses);
  }
}

TEST_F(TaskDriven, LearnsTheSameOnRanksThatHoldOnlyTheirRows) {
  const Matrix<float> x = random_matrix(60, 4, random);
  options.epochs = 1;
  options.image = {2, 2};
  options.shift = true;
  // The second of three ranks has none.
  const std::array<Index, 4> starts = {0, 7, 7, 60};
  for (const TargetKind kind : {TargetKind::classes, TargetKind::scores}) {
    // Two classes can cancel in a gradient, and Adam then takes a whole step on its rounding.
    expect_as_on_one_rank(3, kind == TargetKind::scores ? 1e-4 : 0.03, [&](Communicator& ranks) {
      const Index first = ranks.count() == 1 ? 0 : starts[ranks.own()];
      const Index end = ranks.count() == 1 ? 60 : starts[ranks.own() + 1];
      const ClassifierModel model =
          train(Matrix<float>(x.view().slice(first, end - first)), saddle(x, kind),
                {*make_cpu_backend(), no_monitor(), ranks})
              .model;
      return std::vector{model.dictionary, model.code_weights, model.linear_head};
    });
  }
}

}  // namespace taskdict
