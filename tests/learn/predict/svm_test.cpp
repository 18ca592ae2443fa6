#include "learn/predict/svm.hpp"

#include <linear.h>

#include "learn/predict/samples.hpp"
#include "linalg/algebra.hpp"
#include "linalg/vectors.hpp"
#include "support/support.hpp"

namespace taskdict {
namespace {

// LIBLINEAR numbers the classes as they first appear, which `classes_in_turn` makes our order.
Matrix<float> liblinear_weights(const Matrix<float>& features, std::span<const int> labels,
                                double gamma) {
  Matrix<feature_node> nodes(features.rows(), features.cols() + 1);
  std::vector<feature_node*> rows;
  for (Index i = 0; i < features.rows(); ++i) {
    for (int k = 0; k < features.cols(); ++k) nodes(i, k) = {k + 1, features(i, k)};
    nodes.row(i).back().index = -1;
    rows.push_back(nodes.row(i).data());
  }
  std::vector<double> answers(labels.begin(), labels.end());
  const problem samples = {static_cast<int>(features.rows()), static_cast<int>(features.cols()),
                           answers.data(), rows.data(), -1};
  parameter settings{};
  settings.solver_type = MCSVM_CS;
  settings.eps = 1e-5;
  settings.C = gamma / 2;
  set_print_string_function([](const char*) {});
  model* trained = train(&samples, &settings);
  Matrix<float> weights(features.cols(), trained->nr_class);
  std::copy_n(trained->w, weights.size(), weights.data());
  free_and_destroy_model(&trained);
  return weights;
}

double hinge_by_definition(const Matrix<float>& features, std::span<const int> labels,
                           const Matrix<float>& weights) {
  const Matrix<double> scores = product_of(features.cast<double>(), weights.cast<double>());
  double total = 0;
  for (Index i = 0; i < scores.rows(); ++i) {
    double hinge = 0;
    for (Index c = 0; c < scores.cols(); ++c) {
      if (c != labels[i]) hinge = std::max(hinge, 1 + scores(i, c) - scores(i, labels[i]));
    }
    total += hinge;
  }
  return total;
}

struct SvmProblem {
  SvmProblem(Index class_count, Index bits, double weight)
      : classes(class_count), gamma(weight), labels(classes_in_turn(150, classes)) {
    Random random(classes);
    codes = noisy_copies(coin_flips(classes, bits, random), labels, 0.3, random);
  }

  double objective(const Matrix<float>& features, const Matrix<float>& weights) const {
    return squared_norm(weights.values()) + gamma * hinge_by_definition(features, labels, weights);
  }
  SvmOptions exactly() const { return {.gamma = gamma, .epochs = 5000, .tolerance = 1e-5}; }

  void expect_optimal(const Matrix<float>& features, const Matrix<float>& weights) const {
    const Matrix<float> expected = liblinear_weights(features, labels, gamma);
    EXPECT_NEAR(objective(features, weights) / objective(features, expected), 1, 3e-5);
    EXPECT_LT(relative_error(weights, expected), 3e-3);
  }

  Index classes;
  double gamma;
  std::vector<int> labels;
  Bits codes;
};

}  // namespace

TEST(Svm, AgreesWithLiblinearOnBits) {
  for (const SvmProblem& given : {SvmProblem(2, 5, 1), {5, 70, 0.05}, {37, 21, 0.5}, {8, 30, 4}}) {
    SCOPED_TRACE(given.classes);
    given.expect_optimal(
        given.codes.unpacked(),
        Svm(given.labels, given.classes).fit(given.codes, given.exactly(), Random(1)));
  }
}

TEST(Svm, AgreesWithLiblinearOnRealFeatures) {
  for (const SvmProblem& given : {SvmProblem(3, 7, 0.1), {30, 18, 2}}) {
    SCOPED_TRACE(given.classes);
    Random random(2);
    Matrix<float> features = given.codes.unpacked();
    for (float& value : features.values()) value += static_cast<float>(0.3 * random.normal() - 0.5);
    std::ranges::fill(features.row(40), 0.0F);
    given.expect_optimal(features,
                         Svm(given.labels, given.classes).fit(features, given.exactly(), random));
  }
}

TEST(Svm, StopsWithinItsTolerance) {
  const SvmProblem given(6, 20, 1);
  const Matrix<float> features = given.codes.unpacked();
  const double least = given.objective(features, liblinear_weights(features, given.labels, 1));
  const Matrix<float> rough =
      Svm(given.labels, 6).fit(given.codes, {.epochs = 5000, .tolerance = 0.1}, Random(1));
  EXPECT_THAT(least / given.objective(features, rough),
              testing::AllOf(testing::Ge(0.9), testing::Le(0.999)));
}

TEST(Svm, ResumesWhereItStopped) {
  const SvmProblem given(5, 30, 0.1);
  Svm svm(given.labels, 5);
  Matrix<float> weights;
  for (int call = 0; call < 400; ++call) {
    weights = svm.fit(given.codes, {.gamma = given.gamma, .epochs = 2}, Random(call));
  }
  given.expect_optimal(given.codes.unpacked(), weights);
}

TEST(Svm, ReachesTheSameOptimumAfterOtherBitsAndWeights) {
  Svm svm(classes_in_turn(150, 5), 5);
  EXPECT_EQ(svm.fit(Bits(150, 0), {}, Random(1)), Matrix<float>(0, 5));
  for (const SvmProblem& given : {SvmProblem(5, 3, 1), {5, 70, 0.02}, {5, 12, 0.5}}) {
    given.expect_optimal(given.codes.unpacked(), svm.fit(given.codes, given.exactly(), Random(1)));
  }
}

TEST(Svm, OneClassNeedsNoWeights) {
  const SvmProblem given(1, 2, 1);
  EXPECT_EQ(Svm(given.labels, 1).fit(given.codes, {}, Random(1)), Matrix<float>(2, 1));
}

TEST(Svm, TotalHingeFollowsItsDefinition) {
  Random random(3);
  const Bits codes = coin_flips(597, 67, random);
  const std::vector<int> labels = classes_in_turn(597, 43);
  const Matrix<float> weights = random_matrix(67, 43, random);
  EXPECT_NEAR(total_hinge(codes, labels, weights),
              hinge_by_definition(codes.unpacked(), labels, weights), 1e-3);
}

}  // namespace taskdict
