#include "learn/preprocess/columns.hpp"
#include "learn/preprocess/fixtures.hpp"
#include "learn/preprocess/principal.hpp"

namespace taskdict {
namespace {

// Six points on the axes, with the variances 3, 1/3 and 4/3 around (5, 5, 5).
const Matrix<float> star(6, 3, {8, 5, 5, 2, 5, 5, 5, 6, 5, 5, 4, 5, 5, 5, 7, 5, 5, 3});

Matrix<float> normalised(Normalisation normalisation) {
  Matrix<float> features(2, 3, {9, -16, 2, 0, 0, -7});
  PreprocessOptions options;
  options.blocks = {2, 1};
  options.normalisation = normalisation;
  normalise_blocks(features, options);
  return features;
}

}  // namespace

TEST(Normalisation, TreatsEachBlockOnItsOwn) {
  const auto with = [](double a, double b) { return Matrix<double>(2, 3, {a, b, 1, 0, 0, -1}); };
  const double norm = std::hypot(9, 16);
  EXPECT_LT(relative_error(normalised(Normalisation::l1), with(0.36, -0.64)), 1e-7);
  EXPECT_LT(relative_error(normalised(Normalisation::l2), with(9 / norm, -16 / norm)), 1e-7);
  EXPECT_LT(relative_error(normalised(Normalisation::hellinger), with(0.6, -0.8)), 1e-7);
}

TEST(Normalisation, StandardisingSharesTheVarianceAmongWhatVaries) {
  Matrix<float> features = decaying_columns(50, 5, 1e-4, Random(1));
  for (Index i = 0; i < 50; ++i) features(i, 2) = features(i, 4) = 0.1F;
  PreprocessOptions options;
  options.blocks = {1, 3, 1};
  options.normalisation = Normalisation::standardise;
  const Matrix<float> result = fit(features, options).training;
  const std::array expected{0.5, 0.25, 0.0, 0.25, 0.0};
  for (Index j = 0; j < 5; ++j) EXPECT_NEAR(energy(result, j, j + 1), expected[j], 1e-6);
}

TEST(Projection, IsNotMadeUnlessAskedFor) {
  PreprocessOptions options;
  options.components = 7;
  const FittedPreprocessor fitted = fit(star, options);
  EXPECT_FALSE(fitted.preprocessor.arrays.contains("projection"));
  EXPECT_NEAR(fitted.training(0, 0), 3 / std::sqrt(14.0 / 3), 1e-6);
}

TEST(Projection, KeepsTheStrongestComponentsAndWhitensThem) {
  PreprocessOptions options;
  options.components = 2;
  EXPECT_NEAR(energy(fit(star, options).training, 0, 1), 9.0 / 13, 1e-6);

  options.whiten = true;
  const double first = 3 / (3 + 6.5);  // 6.5 is three times the mean of 3 and 4/3.
  const double second = 4 / (4 + 3 * 6.5);
  EXPECT_NEAR(energy(fit(star, options).training, 0, 1), first / (first + second), 1e-6);
}

TEST(Projection, FullWhiteningLeavesEqualUncorrelatedComponents) {
  for (const auto& [rows, cols, rank] : {std::array<Index, 3>{1100, 300, 300}, {20, 1100, 19}}) {
    const Matrix<float> features = decaying_columns(rows, cols, 0.99, Random(2));
    PreprocessOptions options;
    options.whiten = true;
    options.whitening_ridge = 0;
    const FittedPreprocessor fitted = fit(features, options);
    Matrix<double> identity(rank, rank);
    for (Index k = 0; k < rank; ++k) identity(k, k) = static_cast<double>(rows) / rank;
    const Matrix<float>& white = fitted.training;
    EXPECT_LT(relative_error(product_of(white, white, {.a = Transpose::yes}), identity), 1e-4);
    EXPECT_LT(
        relative_error(preprocess(cpu_backend(), fitted.preprocessor, options, features), white),
        1e-5);
  }
}

// Over 1,024 columns. Rotations aside, both must give what the decomposition would.
TEST(Projection, WideSamplesAreWhitenedByAFactor) {
  const Matrix<float> features = decaying_columns(2100, 1030, 0.995, Random(5));
  PreprocessOptions options;
  options.whiten = true;
  const FittedPreprocessor fitted = fit(features, options);
  const std::vector<Index> few = {0, 1, 2047, 2048, 2099};
  const Matrix<float> white = fitted.training.select_rows(few);
  EXPECT_LT(relative_error(
                preprocess(cpu_backend(), fitted.preprocessor, options, features.select_rows(few)),
                white),
            1e-5);

  // Their products are xᵀ(C + ridge · mean variance · I)⁻¹x′, but for a factor.
  const Matrix<double> centred = fit(features, {}).training.cast<double>();
  Matrix<double> metric = product_of(centred, centred, {.a = Transpose::yes});
  for (Index j = 0; j < 1030; ++j) metric(j, j) += options.whitening_ridge * 2100 / 1030;
  Matrix<double> solved = centred.select_rows(few).transposed();
  solve_in_place(metric.view(), solved.view());
  Matrix<double> expected = product_of(centred.select_rows(few), solved);
  Matrix<float> actual = product_of(white, white, {.b = Transpose::yes});
  scale_to_unit_norm(expected.values());
  scale_to_unit_norm(actual.values());
  EXPECT_LT(relative_error(actual, expected), 1e-4);
}

TEST(Projection, FindsAFewComponentsOfWideSamples) {
  for (const Index rows : {1028, 1100}) {
    Matrix<float> features = decaying_columns(rows, 1030, 0.8, Random(6));
    for (float& entry : features.values()) entry = std::abs(entry) < 1e-9 ? 0 : entry;
    PreprocessOptions options;
    options.components = 4;
    options.whiten = true;
    const Matrix<float> found = fit(features, options).training;
    const Matrix<float> exact = fit(first_columns(features, 100), options).training;
    for (Index k = 0; k < 4; ++k)
      EXPECT_NEAR(energy(found, k, k + 1), energy(exact, k, k + 1), 1e-4);
  }
}

TEST(Components, IterationFindsWhatTheDecompositionDoes) {
  const Matrix<float> samples = decaying_columns(300, 120, 0.8, Random(3));
  const Components exact = principal_components(samples, 8);
  const Components found = leading_components(cpu_backend(), samples, 8, Random(4));
  const Matrix<float> overlap =
      product_of(found.directions, exact.directions, {.b = Transpose::yes});
  ASSERT_EQ(overlap.rows(), 8);
  for (Index k = 0; k < 8; ++k) {
    EXPECT_NEAR(std::abs(overlap(k, k)), 1, 1e-4);
    EXPECT_NEAR(found.variances[k] / exact.variances[k], 1, 1e-4);
  }
}

TEST(Components, DampingShortensOnlyItsOwnDirections) {
  Matrix<float> sample(1, 2, {6, 6});
  damp(sample, damping_directions({{1.5}, {1, 2, {1, 0}}}, 0.5));
  EXPECT_LT(relative_error(sample, Matrix<float>(1, 2, {3, 6})), 1e-6);
}

}  // namespace taskdict
