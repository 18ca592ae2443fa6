#include "backend/cpu/cpu_backend.hpp"
#include "geometry/descriptors/describe.hpp"
#include "learn/dictionary/optimiser.hpp"
#include "learn/shapes/batch.hpp"
#include "learn/shapes/filters.hpp"
#include "learn/shapes/keys.hpp"
#include "learn/shapes/model.hpp"
#include "linalg/algebra.hpp"
#include "support/support.hpp"
#include "support/synthetic.hpp"

namespace taskdict {

class LearntParts : public testing::Test {
 protected:
  TrainedBagModel train() {
    Monitor quiet;
    return train_shape_model(training.set, options, Random(1), {*backend});
  }
  double score(const BagModel& model) { return unseen.mean_average_precision(*backend, model); }

  const std::unique_ptr<Backend> backend = make_cpu_backend();
  const SyntheticShapes training{3, 5, 100, Random(2)};
  const SyntheticShapes unseen{3, 8, 100, Random(3)};
  ShapeOptions options = brief_training(ShapeMethod::supervised);
  Random random{5};
};

TEST_F(LearntParts, FiltersAloneLearnTheTask) {
  options.training.adam.rate = 1e-9;
  const double start = score(train().model);
  options.filters.learn = true;
  EXPECT_GT(score(train().model), start + 0.1);
}

TEST_F(LearntParts, WeightsAloneLowerTheLoss) {
  options.training.adam.rate = 1e-9;
  options.training.adam.steps = 100;
  const double without = train().history.back().loss;
  options.weighting = Weighting::learnt;
  EXPECT_LT(train().history.back().loss, 0.98 * without);
}

TEST_F(LearntParts, FiltersStartFromTheDescriptor) {
  options.training.adam.steps = 0;
  const Matrix<float> plain = encode_shapes(*backend, train().model, unseen.set.shapes);
  options.filters.learn = true;
  EXPECT_LT(relative_error(encode_shapes(*backend, train().model, unseen.set.shapes), plain), 1e-3);

  // Rows in a space of three dimensions keep their angles under three filters.
  const Matrix<float> rows = filtered(random_matrix(20, 3, random), random_matrix(3, 7, random));
  const Matrix<float> signals = filtered(rows, initial_filters(rows, 3));
  ASSERT_EQ(signals.cols(), 3);
  EXPECT_LT(relative_error(product_of(signals, signals, {.b = Transpose::yes}),
                           product_of(rows, rows, {.b = Transpose::yes})),
            1e-5);
}

TEST_F(LearntParts, TheEncoderImitatesTheSolverAndKeepsItsScore) {
  for (const bool nonnegative : {false, true}) {
    options.coding.nonnegative = nonnegative;
    options.encoder = {};
    const BagModel exact = train().model;
    const Matrix<float>& rows = unseen.set.shapes.front()->descriptors;
    const auto miss = [&](Index steps) {
      options.encoder = {.layers = 3, .imitation_steps = steps, .steps = 0};
      return relative_error(vertex_codes(*backend, train().model, rows),
                            vertex_codes(*backend, exact, rows));
    };
    EXPECT_LT(miss(500), 0.5 * miss(0));
    options.encoder = {.layers = 3, .imitation_steps = 500, .steps = 50};
    EXPECT_GT(score(train().model), score(exact) - 0.01);
  }
}

TEST_F(LearntParts, AModelFileKeepsThemUnderEveryMethod) {
  const ScratchFolder folder;
  options = brief_training_of_every_part();
  for (const auto& [name, method] : shape_method_names()) {
    for (const Weighting weighting : {Weighting::idf, Weighting::learnt}) {
      options.dictionary.method = method;
      options.weighting = weighting;
      const BagModel model = train().model;
      EXPECT_EQ(model.log_weights.size() > 0, weighting == Weighting::idf || name == "supervised");
      write_model(folder / "model", to_stored(model));
      const BagModel read = to_bag_model(read_model(folder / "model"), "model");
      EXPECT_EQ(read.dimension(), 8);
      EXPECT_EQ(encode_shapes(*backend, read, unseen.set.shapes),
                encode_shapes(*backend, model, unseen.set.shapes));
    }
  }
}

TEST_F(LearntParts, SlopesOfWeightsMatchFiniteDifferences) {
  const Matrix<double> bags = random_matrix(4, 5, random).cast<double>();
  const Matrix<double> slopes = random_matrix(4, 5, random).cast<double>();
  const Matrix<float> log_weights = random_matrix(1, 5, random);
  const auto loss = [&](const Matrix<double>& h, const Matrix<float>& theta) {
    const Matrix<double> result = weighted(h, theta);
    return std::inner_product(slopes.data(), slopes.data() + slopes.size(), result.data(), 0.0);
  };
  const WeightedSlopes found = weighted_adjoint(bags, log_weights, slopes);
  for (Index i = 0; i < bags.size(); ++i) {
    Matrix<double> moved = bags;
    moved.data()[i] += 1e-7;
    EXPECT_NEAR(found.bags.data()[i], (loss(moved, log_weights) - loss(bags, log_weights)) / 1e-7,
                1e-5);
  }
  for (Index j = 0; j < bags.cols(); ++j) {
    Matrix<float> moved = log_weights;
    moved(0, j) += 1e-5F;
    EXPECT_NEAR(found.log_weights(0, j),
                (loss(bags, moved) - loss(bags, log_weights)) / (moved(0, j) - log_weights(0, j)),
                1e-4);
  }
}

TEST_F(LearntParts, IdfMatchesPencil) {
  // The mean shares are 3/4, 1/4 and 0.
  const Matrix<double> bags(2, 3, {2, 0, 0, 1, -1, 0});
  const double total = std::log(7 / 3.0) + std::log(5.0);
  EXPECT_LT(
      relative_error(
          weighted(bags, idf_log_weights(bags)),
          Matrix<double>(2, 3, {1, 0, 0, std::log(7 / 3.0) / total, -std::log(5.0) / total, 0})),
      1e-6);
}

TEST_F(LearntParts, JoinedDescriptorsShareTheNorm) {
  const std::vector<double> eigenvalues = {0, 0.001, 0.01};
  const Matrix<float> eigenvectors = random_matrix(3, 4, random);
  DescriptorOptions& descriptor = options.describe.descriptor;
  Matrix<float> expected =
      side_by_side(spectral_descriptors(eigenvalues, eigenvectors, descriptor),
                   spectral_descriptors(eigenvalues, eigenvectors, {.kind = DescriptorKind::wks}));
  for (float& entry : expected.values()) entry /= std::sqrt(2.0F);
  descriptor.joined = {DescriptorKind::wks};
  EXPECT_LT(relative_error(spectral_descriptors(eigenvalues, eigenvectors, descriptor), expected),
            1e-6);
  EXPECT_EQ(descriptor_dimension(descriptor), 116);
  descriptor.kind = DescriptorKind::wks;
  EXPECT_THAT([&] { check_together(options); }, IsRefusedWith("descriptor.join"));
}

TEST_F(LearntParts, DivergenceStopsTraining) {
  AdamParameter parameter(*backend, {1, 1}, {.rate = 1, .steps = 2});
  EXPECT_THAT([&] { parameter.descend({1, 1, {INFINITY}}, 1); }, IsRefusedWith("diverged"));

  const std::vector<DescriptorSet> huge(
      4, make_shape(Matrix<float>(2, 2, {3e38F, 1e38F, -1e38F, 3e38F}), std::vector<double>{1, 1}));
  const auto learn = [&] {
    Monitor quiet;
    train_shape_model({pointers_to(huge), {0, 0, 1, 1}}, options, random, {*backend});
  };
  EXPECT_THAT(learn, IsRefusedWith("diverged"));
}

}  // namespace taskdict
