#include "learn/preprocess/polynomial.hpp"

#include "core/classes.hpp"
#include "learn/preprocess/fixtures.hpp"
#include "learn/preprocess/monomials.hpp"
#include "learn/preprocess/regression.hpp"

namespace taskdict {

// The multinomial theorem. Three variables have 6 + 10 + 15 monomials of the degrees 2 to 4.
TEST(Monomials, OfOneDegreeHaveThePowerOfTheProductAsTheirKernel) {
  const Matrix<float> monomials = strongest_monomials(std::array{0.01, 0.01, 0.01}, 31);
  const Matrix<float> variables(3, 2, {0.5F, 2, -1, 0.25F, 3, 0.5F});
  Matrix<float> values(31, 2);
  evaluate_monomials(monomials, variables, values.view());
  std::map<int, double> kernels;
  for (Index t = 0; t < 31; ++t)
    kernels[degrees_of(monomials, 3)[t]] += values(t, 0) * values(t, 1);
  ASSERT_EQ(kernels.size(), 3);
  for (const auto& [degree, kernel] : kernels) EXPECT_NEAR(kernel, std::pow(2.25, degree), 1e-4);
}

TEST(Monomials, AreTheStrongest) {
  // x² has 0.36, x³ 0.216, 2xy 0.24, 3x²y 0.216, 4x³y 0.173, x⁴ 0.13 and y² 0.04.
  const Matrix<float> monomials = strongest_monomials(std::array{0.6, 0.2}, 5);
  Matrix<float> values(5, 1);
  evaluate_monomials(monomials, Matrix<float>(2, 1, {2, 3}), values.view());
  for (float& value : values.values()) value = std::round(value * value);
  EXPECT_THAT(values.values(), testing::UnorderedElementsAre(16, 2 * 36, 64, 3 * 144, 4 * 576));
  EXPECT_TRUE(are_monomials(monomials, 2));
  EXPECT_FALSE(are_monomials({1, 3, {2, 0, 1}}, 2));
}

// Against a regression with an intercept that is fitted without the sample and its copy.
TEST(TermRegression, LeavesEachSampleOutAsARefitDoes) {
  constexpr Index count = 30;
  for (const Index width : {8, 50}) {
    Random random(1);
    Matrix<float> terms = random_matrix(count, width, random);
    std::ranges::copy(terms.row(2), terms.row(9).begin());
    subtract_from_rows(terms, column_means(terms));
    const Matrix<float> targets = centred_targets(classes_in_turn(count, 3));
    const auto source = [&](Index first, Index rows) {
      return Matrix<float>(terms.view().slice(first, rows)).transposed();
    };
    const Matrix<float> left_out =
        regress_on_terms(source, targets, 0.05, {cpu_backend()},
                         {first_copies<float>(terms), targets, RowPartition(count)})
            .left_out;
    for (const Index i : {0, 2, 9}) {
      std::vector<Index> others = numbers_between(0, count);
      std::erase_if(others,
                    [&](Index j) { return std::ranges::equal(terms.row(j), terms.row(i)); });
      const Matrix<double> all =
          side_by_side(terms, {count, 1, std::vector(count, 1.0F)}).cast<double>();
      const Matrix<double> rest = all.select_rows(others);
      Matrix<double> gram = product_of(rest, rest, {.a = Transpose::yes});
      for (Index j = 0; j <= width; ++j) gram(j, j) += 0.05;
      Matrix<double> weights =
          product_of(rest, targets.select_rows(others).cast<double>(), {.a = Transpose::yes});
      solve_in_place(gram.view(), weights.view());
      EXPECT_LT(relative_error(left_out.select_rows({&i, 1}),
                               product_of(all.select_rows({&i, 1}), weights)),
                2e-3)
          << width << " " << i;
    }
  }
}

TEST(TermRegression, DropsTheTermsThatFitOnlyNoise) {
  Random random(5);
  Matrix<float> terms = random_matrix(1000, 256, random);
  const Matrix<float> targets = centred_targets(classes_in_turn(1000, 20));
  for (Index i = 0; i < 1000; ++i) terms(i, i % 20) += 3;
  subtract_from_rows(terms, column_means(terms));
  const auto source = [&](Index first, Index rows) {
    return Matrix<float>(terms.view().slice(first, rows)).transposed();
  };
  const Matrix<float> weights = regress_on_terms(source, targets, 1, {cpu_backend()}).weights;
  // A plain ridge regression would give each noisy term the squared norm σ² / (N − 256), about
  // 1e-3.
  EXPECT_LT(squared_norm(weights.values().subspan(64 * 20)), 0.05 * 192 * 1e-3);
  EXPECT_NEAR(weights(0, 0), 0.1, 0.03);
}

TEST(PolynomialEmbedding, LearnsAChequerboardAndSharesTheVariance) {
  Random random(2);
  Matrix<float> features(900, 2);
  TargetSet targets = classes_in_turn(0, 2);
  for (Index i = 0; i < 900; ++i) {
    for (float& entry : features.row(i)) entry = static_cast<float>(random.uniform(0, 3));
    targets.labels.push_back(
        {(static_cast<int>(features(i, 0)) + static_cast<int>(features(i, 1))) % 2});
  }
  PreprocessOptions options;
  options.embedding.feature_share = 0.4;
  const std::vector<Index> taught = numbers_between(0, 400);
  const std::vector<Index> rest = numbers_between(400, 900);
  const auto [preprocessor, training] =
      fit(features.select_rows(taught), options, targets.select(taught));
  EXPECT_TRUE(is_standard(training));
  EXPECT_NEAR(energy(training, 2, 4), 0.4, 0.1);
  EXPECT_GT(accuracy(preprocess(cpu_backend(), preprocessor, options, features.select_rows(rest)),
                     targets.select(rest)),
            0.88);
}

TEST(PolynomialEmbedding, TrainingSamplesAndTheirCopiesDoNotShowTheirLabels) {
  Random random(3);
  const Matrix<float> noise = random_matrix(200, 100, random);
  const TargetSet targets = classes_in_turn(400, 4);
  for (const Index terms : {500, 50}) {
    PreprocessOptions options;
    options.embedding = {.ridge = 0.001, .terms = terms, .feature_share = 0.3};
    const auto [preprocessor, training] = fit(stacked(noise, noise), options, targets);
    EXPECT_NEAR(accuracy(training, targets), 0.25, 0.09) << terms;
    EXPECT_GT(accuracy(preprocess(cpu_backend(), preprocessor, options, noise), targets), 0.9);
  }
}

TEST(PolynomialEmbedding, HoldsNoSampleAndDoesNotDependOnThreads) {
  const Matrix<float> features = decaying_columns(120, 40, 0.99, Random(4));
  const auto fit_on = [&](int threads) {
    const Caller caller(threads, [] {});
    return fit(features, {}, classes_in_turn(120, 8));
  };
  const auto [preprocessor, training] = fit_on(1);
  EXPECT_TRUE(fit_on(3).training == training);

  Matrix<float> samples = centre_features(preprocessor, {}, features);
  for (Index i = 0; i < samples.rows(); ++i) scale_to_unit_norm(samples.row(i));
  for (const auto& [name, array] : preprocessor.arrays) {
    for (Matrix<float> rows : {array, array.transposed()}) {
      if (rows.cols() < 40) continue;
      rows = first_columns(rows, 40);
      for (Index i = 0; i < rows.rows(); ++i) scale_to_unit_norm(rows.row(i));
      const Matrix<float> cosines = product_of(rows, samples, {.b = Transpose::yes});
      EXPECT_THAT(cosines.values(), testing::Each(testing::FloatNear(0, 0.75F))) << name;
    }
  }
}

}  // namespace taskdict
