#include <rapidcheck.h>

#include "learn/preprocess/fixtures.hpp"

namespace taskdict {
namespace {

// With a zero row, repeated rows, and a constant column if there are several.
Matrix<float> awkward_features(Index rows, Index cols, float scale, Random random) {
  Matrix<float> features = random_matrix(rows, cols, random);
  for (float& entry : features.values()) entry *= scale;
  std::ranges::fill(features.row(0), 0);
  for (Index i = 2; i < rows; i += 2) std::ranges::copy(features.row(1), features.row(i).begin());
  for (Index i = 0; i < rows && cols > 1; ++i) features(i, 1) = 0;
  return features;
}

const Matrix<float> few_features = decaying_columns(12, 4, 0.9, Random(1));

}  // namespace

TEST(Preprocessor, CopesWithAwkwardFeatures) {
  EXPECT_TRUE(rc::check([] {
    Random random(*rc::gen::arbitrary<std::uint64_t>());
    const auto one_of = [&]<class T>(std::initializer_list<T> choices) {
      return choices.begin()[random.below(std::ssize(choices))];
    };
    for (int repeat = 0; repeat < 10; ++repeat) {
      const Index rows = one_of({2, 3, 40});
      const Index cols = one_of({1, 2, 50});
      const Matrix<float> features =
          awkward_features(rows, cols, one_of({1e-40F, 1e-20F, 1.0F, 1e36F}), random);
      PreprocessOptions options;
      options.normalisation = static_cast<Normalisation>(random.below(5));
      options.components = one_of({0, 1, 30});
      options.whiten = one_of({false, true});
      options.whitening_ridge = one_of({0, 3});
      options.embedding.enabled = one_of({false, true, true});
      options.embedding.kind = one_of({EmbeddingKind::polynomial, EmbeddingKind::kernel});
      options.embedding.terms = one_of({0, 1, 20});
      options.embedding.landmarks = one_of({1, 10, 3000});
      options.embedding.principal = one_of({0, 16});
      const auto [preprocessor, training] = fit(features, options, classes_in_turn(rows, 2));
      RC_ASSERT(is_standard(training));
      const Matrix<float> far = preprocess(cpu_backend(), preprocessor, options,
                                           awkward_features(3, cols, 1e37F, random));
      RC_ASSERT(far.cols() == training.cols());
      RC_ASSERT(std::isfinite(squared_norm(far.values())));
    }
  }));
}

TEST(Preprocessor, IgnoresTheScaleOfTheFeatures) {
  const TargetSet targets = classes_in_turn(12, 3);
  for (const int exponent : {-100, 100}) {
    Matrix<float> scaled = few_features;
    for (float& entry : scaled.values()) entry = std::ldexp(entry, exponent);
    EXPECT_EQ(fit(scaled, {}, targets).training, fit(few_features, {}, targets).training);
  }
}

TEST(Preprocessor, TakesNewSamplesInAnyNumber) {
  const Preprocessor preprocessor = fit(few_features, {}, classes_in_turn(12, 3)).preprocessor;
  const std::array<Index, 1> row{5};
  EXPECT_LT(
      relative_error(preprocess(cpu_backend(), preprocessor, {}, few_features.select_rows(row)),
                     preprocess(cpu_backend(), preprocessor, {}, few_features).select_rows(row)),
      1e-5);
  EXPECT_EQ(preprocess(cpu_backend(), preprocessor, {}, {0, 4}), Matrix<float>(0, 7));
  EXPECT_THAT([&] { preprocess(cpu_backend(), preprocessor, {}, {1, 5}); },
              IsRefusedWith("5 columns", "on 4"));
}

TEST(Preprocessor, RefusesWhatItCannotFit) {
  EXPECT_THAT([] { fit({1, 4}, {}); }, IsRefusedWith("at least 2 samples"));
  EXPECT_THAT([] { fit({5, 4}, {}); }, IsRefusedWith("the same features"));
  EXPECT_THAT([] { fit(few_features, {}, classes_in_turn(9, 3)); }, IsRefusedWith("targets for 9"));
  const auto with = [](void (*change)(PreprocessOptions&)) {
    PreprocessOptions options;
    change(options);
    return [options] { fit(few_features, options, classes_in_turn(12, 3)); };
  };
  EXPECT_THAT(with([](auto& o) { o.blocks = {2, 3}; }), IsRefusedWith("preprocess.blocks", "5"));
  EXPECT_THAT(with([](auto& o) { o.blocks = {4, 0}; }), IsRefusedWith("preprocess.blocks", "0"));
  EXPECT_THAT(with([](auto& o) { o.components = -1; }), IsRefusedWith("preprocess.components"));
  EXPECT_THAT(with([](auto& o) { o.embedding.landmarks = 0; }), IsRefusedWith(".landmarks"));
  EXPECT_THAT(with([](auto& o) { o.embedding.bandwidth = NAN; }), IsRefusedWith(".bandwidth"));
  EXPECT_THAT(with([](auto& o) { o.embedding.principal_share = 1; }), IsRefusedWith("_share"));
}

class DamagedPreprocessor : public testing::TestWithParam<EmbeddingKind> {};
INSTANTIATE_TEST_SUITE_P(Kinds, DamagedPreprocessor,
                         testing::Values(EmbeddingKind::polynomial, EmbeddingKind::kernel));

TEST_P(DamagedPreprocessor, NoticesEachDamagedArray) {
  PreprocessOptions options;
  options.whiten = true;
  options.embedding.kind = GetParam();
  const Preprocessor whole = fit(few_features, options, classes_in_turn(12, 3)).preprocessor;
  ASSERT_EQ(whole.arrays.size(), GetParam() == EmbeddingKind::kernel ? 10 : 12);
  for (const auto& [name, array] : whole.arrays) {
    SCOPED_TRACE(name);
    Preprocessor damaged = whole;
    const auto check = [&] { dimensions_of(damaged, options); };
    damaged.arrays[name](0, 0) = NAN;
    EXPECT_THAT(check, IsRefusedWith(name, "not finite"));
    damaged.arrays[name] = Matrix<float>(array.rows(), array.cols() + 1);
    EXPECT_THAT(check, IsRefusedWith("does not fit"));
    damaged.arrays.erase(name);
    EXPECT_THAT(check, IsRefusedWith("array"));
  }
  options.whiten = false;
  EXPECT_THAT([&] { dimensions_of(whole, options); }, IsRefusedWith("projection", "do not use"));
}

}  // namespace taskdict
