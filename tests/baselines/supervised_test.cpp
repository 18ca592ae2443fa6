#include "baselines/class_attributes.hpp"
#include "baselines/hashing.hpp"
#include "baselines/samples.hpp"
#include "core/parallel.hpp"
#include "learn/predict/agreement.hpp"
#include "linalg/eigenpairs.hpp"
#include "linalg/vectors.hpp"

namespace taskdict {
namespace {

// (XᵀX + ρI)⁻¹ right
Matrix<double> solve_scatter(const Matrix<double>& x, double rho, Matrix<double> right) {
  Matrix<double> scatter = product_of(x, x, {.a = Transpose::yes});
  for (Index j = 0; j < scatter.rows(); ++j) scatter(j, j) += rho;
  solve_in_place(scatter.view(), right.view());
  return right;
}

// Six classes that differ in three features, beside five louder ones that tell nothing.
LabelledSamples drowned_classes(Index count, Random& random) {
  Matrix<float> centres(6, 8);
  for (Index c = 0; c < 6; ++c) centres(c, c / 2) = c % 2 == 0 ? 6 : -6;
  LabelledSamples set = around(centres, count, random);
  for (Index i = 0; i < count; ++i) {
    for (Index j = 3; j < 8; ++j) set.samples(i, j) *= 10;
  }
  return set;
}

}  // namespace

TEST(LeastSquares, SolvesTheNormalEquationsOfTallAndWideSamples) {
  Random random(1);
  for (const Index rows : {40, 6}) {
    const Matrix<float> x = around({1, 9}, rows, random).samples;
    const Matrix<float> y = random_matrix(rows, 3, random);
    const LeastSquares regression(x);
    EXPECT_LT(relative_error(regression.directions(regression.weights(y, 0.5)).transposed(),
                             solve_scatter(x.cast<double>(), regression.penalty(0.5),
                                           product_of(x, y, {.a = Transpose::yes}).cast<double>())),
              1e-5);
  }
}

TEST(LeastSquares, LeavesEachSampleOutAsARefitDoes) {
  Random random(1);
  const Matrix<float> x = around({1, 9}, 12, random).samples;
  const Matrix<float> y = random_matrix(12, 2, random);
  const LeastSquares regression(x);
  const Matrix<float> outputs = regression.left_out(y, 0.5);
  for (Index i = 0; i < 12; ++i) {
    std::vector<Index> others = numbers_between(0, 12);
    std::erase(others, i);
    const Matrix<double> rest = x.select_rows(others).cast<double>();
    const Matrix<double> weights = solve_scatter(
        rest, regression.penalty(0.5),
        product_of(rest, y.select_rows(others).cast<double>(), {.a = Transpose::yes}));
    EXPECT_LT(relative_error(outputs.select_rows({&i, 1}),
                             product_of(x.select_rows({&i, 1}).cast<double>(), weights)),
              1e-4);
  }
}

// The problem as the paper states it: XᵀY(YᵀY)⁻¹YᵀX w = r² (XᵀX + ρI) w, with wᵀ(XᵀX + ρI)w = 1.
TEST(CcaItq, ItsDirectionsSolveTheCanonicalProblem) {
  Random random(1);
  const auto [samples, targets] = around(random_matrix(4, 7, random), 120, random);
  Matrix<float> labels = targets.matrix();
  subtract_from_rows(labels, column_means(labels));
  const LeastSquares regression(samples);
  const Matrix<double> x = samples.cast<double>();
  const Matrix<double> y = labels.cast<double>();
  const Matrix<double> cross = product_of(y, x, {.a = Transpose::yes});
  const Matrix<double> between =
      product_of(cross, solve_scatter(y, 1e-6, cross), {.a = Transpose::yes});
  const Matrix<double> problem = solve_scatter(x, regression.penalty(0.3), between);

  const Matrix<float> weights = regression.weights(labels, 0.3);
  const auto directions = [&](double power) {
    const Matrix<float> outputs = product_of(regression.coordinates(), weights);
    return product_of(canonical_mixtures(outputs, labels, 10, power),
                      regression.directions(weights));
  };
  const Matrix<double> unit = directions(0).cast<double>();
  ASSERT_EQ(unit.rows(), 3);
  const Matrix<double> squares = product_of(product_of(unit, between), unit, {.b = Transpose::yes});
  EXPECT_TRUE(1 > squares(0, 0) && squares(0, 0) > squares(1, 1) && squares(1, 1) > squares(2, 2));
  EXPECT_LT(
      relative_error(product_of(unit, problem, {.b = Transpose::yes}), product_of(squares, unit)),
      1e-4);
  EXPECT_LT(relative_error(directions(2), product_of(squares, unit)), 1e-4);
}

TEST(RealSvm, HasNoSlopeLeft) {
  Random random(1);
  const auto [samples, targets] = around(random_matrix(3, 5, random), 90, random);
  const LeastSquares regression(samples);
  const RealClassifier svm = fit_real_svm(regression, targets, 0.1, 1e-7);
  const Matrix<float> outputs = product_of(samples, svm.directions, {.b = Transpose::yes});
  Matrix<float> pulls(90, 3);
  for (Index i = 0; i < 90; ++i) {
    for (Index c = 0; c < 3; ++c) {
      const double y = targets.labels[i][0] == c ? 1 : -1;
      const double shortfall = std::max(0.0, 1 - y * (outputs(i, c) + svm.biases[c]));
      pulls(i, c) = static_cast<float>(y * shortfall / regression.penalty(0.1));
    }
  }
  EXPECT_GT(std::ranges::count(pulls.values(), 0), 20);
  EXPECT_THAT(column_means(pulls), testing::Each(testing::DoubleNear(0, 1e-5)));
  EXPECT_LT(relative_error(svm.directions, product_of(pulls, samples, {.a = Transpose::yes})),
            1e-3);
}

TEST(ClassAttributes, RandomOnesHalveTheClasses) {
  const Matrix<float> table = random_attributes(10, 50, Random(1));
  EXPECT_THAT(column_means(table), testing::Each(0));
  EXPECT_EQ(squared_norm(table.values()), 500);
}

TEST(ClassAttributes, TheFirstDesignedOnePartsTwoFamilies) {
  Random random(1);
  Matrix<float> centres = random_matrix(12, 4, random);
  for (Index c = 0; c < 6; ++c) centres(c, 0) += 30;
  const auto [samples, targets] = around(centres, 240, random);
  const Matrix<float> table =
      designed_attributes(proximity_laplacian(samples, targets), 1, 1, random);
  for (Index c = 0; c < 12; ++c) {
    EXPECT_NEAR(table(c, 0) * sign(table(0, 0)), (c < 6 ? 1 : -1) / std::sqrt(12), 1e-5);
  }
}

TEST(ClassAttributes, DesignedOnesFollowTheEigenvectorsAndDoNotRepeat) {
  Random random(1);
  const auto [samples, targets] = around(random_matrix(60, 3, random), 600, random);
  const Matrix<double> laplacian = proximity_laplacian(samples, targets);
  const Matrix<float> columns = designed_attributes(laplacian, 150, 3, random).transposed();
  const Eigenpairs pairs = dense_eigenpairs(laplacian);
  const Matrix<double> overlaps =
      product_of(columns.cast<double>(), pairs.vectors, {.b = Transpose::yes});
  EXPECT_GT(std::abs(overlaps(0, 1)), 0.9);

  const Matrix<float> gram = product_of(columns, columns, {.b = Transpose::yes});
  for (Index k = 0; k < 150; ++k) {
    for (Index l = 0; l < k; ++l) EXPECT_LT(std::abs(gram(k, l)), k < 59 ? 0.3 : 0.95);
  }
}

TEST(Baselines, LabelsFindWhatVarianceHidesWithAndWithoutValidationSamples) {
  Random random(1);
  const LabelledSamples training = drowned_classes(600, random);
  const LabelledSamples test = drowned_classes(600, random);
  const auto accuracy_of = [&](const Hash& hash) {
    const Predictor predictor = fit_code_predictor(
        hash_samples(hash, training.samples), training.targets, {PredictorKind::means}, random);
    return accuracy(predict(predictor, hash_samples(hash, test.samples)), test.targets);
  };
  for (const LabelledSamples& validation : {LabelledSamples(), drowned_classes(120, random)}) {
    Baselines baselines(training, validation);
    EXPECT_LT(accuracy_of(baselines.itq(4, random)), 0.3);
    EXPECT_GT(accuracy_of(baselines.cca_itq(16, random)), 0.95);
    EXPECT_GT(accuracy_of(baselines.designed(16, random)), 0.75);
    EXPECT_GT(accuracy_of(baselines.class_attributes(random_attributes(6, 16, random))), 0.75);
    EXPECT_GT(accuracy(classify(baselines.svm(), test.samples), test.targets), 0.99);
  }
}

TEST(Baselines, GiveTheSameBitsOnAnyNumberOfThreads) {
  Random random(1);
  const LabelledSamples training = around(random_matrix(12, 70, random), 900, random);
  const auto fit = [&](int threads) {
    set_thread_count(threads);
    Baselines baselines(training, {});
    return std::vector{baselines.svm().directions, baselines.cca_itq(20, random).directions,
                       baselines.designed(20, random).directions,
                       baselines.itq(20, random).directions};
  };
  const int threads = thread_count();
  EXPECT_TRUE(fit(1) == fit(3));
  set_thread_count(threads);
}

}  // namespace taskdict
