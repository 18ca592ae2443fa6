#include "learn/predict/agreement.hpp"
#include "learn/predict/predictor.hpp"
#include "learn/predict/samples.hpp"
#include "support/support.hpp"

namespace taskdict {

class ClassMeans : public testing::Test {
 protected:
  static Matrix<float> diagonal(const std::vector<float>& entries) {
    Matrix<float> matrix(std::ssize(entries), std::ssize(entries));
    for (Index k = 0; k < matrix.rows(); ++k) matrix(k, k) = entries[k];
    return matrix;
  }

  const PredictorOptions means{.kind = PredictorKind::means};
  Random random{5};
};

// With unit atoms, the weights are the centres. The true ones are e_c − p.
TEST_F(ClassMeans, OfNoisyPredictionsAreDrawnToTheLabelsAndOfExactOnesAreKept) {
  constexpr Index classes = 20;
  const TargetSet targets = class_targets(classes_in_turn(5 * classes, classes), classes);
  const Matrix<float> atoms = diagonal(std::vector<float>(classes, 1));
  const auto centres = [&](const Matrix<float>& samples, bool predict_labels) {
    return fit_predictor(
               {samples, Bits(samples.rows(), classes), atoms, {1, classes}, predict_labels},
               targets, means, random)
        .weights;
  };
  Matrix<float> exact = targets.matrix();
  for (float& entry : exact.values()) entry -= 1.0F / classes;
  Matrix<float> noisy = exact;
  for (float& entry : noisy.values()) entry += 0.5F * static_cast<float>(random.normal());
  const Matrix<float> truth = centres(exact, false);
  EXPECT_LT(3 * relative_error(centres(noisy, true), truth),
            relative_error(centres(noisy, false), truth));

  // Two classes that really look alike keep doing so.
  for (Index i = 0; i < exact.rows(); i += classes) exact(i, 1) += 0.5F;
  EXPECT_LT(relative_error(centres(exact, true), centres(exact, false)), 1e-6);
}

TEST_F(ClassMeans, WithoutSamplesDiscountALongAtomThatIsMostlyNoise) {
  // Bit 0 is the class. Bit 1 agrees with it 70% of the time, and its atom is three times as long.
  const TargetSet targets = class_targets(classes_in_turn(2000, 2), 2);
  Bits codes(2000, 2);
  Matrix<float> samples(2000, 2);
  for (Index i = 0; i < 2000; ++i) {
    codes.set(i, 0, i % 2 == 1);
    codes.set(i, 1, codes(i, 0) == (random.uniform() < 0.7));
    samples(i, 0) = codes(i, 0) ? 1 : 0;
    samples(i, 1) = codes(i, 1) ? 3 : 0;
  }
  const auto score = [&](const Matrix<float>& known) {
    const Predictor predictor =
        fit_predictor({known, codes, diagonal({1, 3}), {1, 2}}, targets, means, random);
    return accuracy(predict(predictor, codes), targets);
  };
  EXPECT_NEAR(score(samples), 0.7, 0.04);
  EXPECT_EQ(score({}), 1);
}

}  // namespace taskdict
