#include <rapidcheck.h>

#include "contract/fixture.hpp"
#include "learn/dictionary/sparse_coding.hpp"
#include "linalg/algebra.hpp"
#include "linalg/vectors.hpp"
#include "support/synthetic.hpp"

namespace taskdict {

class Coding : public BackendTest {
 protected:
  double residual(const Matrix<float>& signals, const Matrix<float>& dictionary,
                  const CodingOptions& options, const Matrix<float>* guess = nullptr) {
    return optimality_residual(signals, dictionary, options,
                               code(signals, dictionary, options, guess));
  }
};

TEST_F(Coding, ShrinksInAnOrthonormalDictionary) {
  const Matrix<float> dictionary(3, 3, {0, 1, 0, 1, 0, 0, 0, 0, 1});
  const Matrix<float> signal(1, 3, {2, -1, 0.25});
  for (const Solver solver : {Solver::exact, Solver::fista, Solver::ista}) {
    CodingOptions options{.lambda = 0.5, .lambda2 = 1, .solver = solver};
    EXPECT_LT(
        relative_error(code(signal, dictionary, options), Matrix<float>(1, 3, {-0.25, 0.75, 0})),
        1e-5);
    options.nonnegative = true;
    EXPECT_LT(relative_error(code(signal, dictionary, options), Matrix<float>(1, 3, {0, 0.75, 0})),
              1e-5);
  }
}

TEST_F(Coding, MatchesTheReferenceOnDescriptors) {
  REQUIRE_SHARED_DATA();
  const Matrix<float> codes = code(reference("coding/signals"), reference("coding/dictionary"),
                                   {.lambda = 0.25, .lambda2 = 0.005});
  EXPECT_LT(relative_error(codes, reference("coding/codes")), 1e-3);
}

TEST_F(Coding, MatchesTheReferenceWithSupportsLargerThanTheSignal) {
  REQUIRE_SHARED_DATA();
  for (const bool nonnegative : {false, true}) {
    const Matrix<float> codes =
        code(reference("coding-dense/signals"), reference("coding-dense/dictionary"),
             {.lambda = 0.05, .lambda2 = 0.2, .nonnegative = nonnegative});
    const auto expected =
        reference(nonnegative ? "coding-dense/codes-nonnegative" : "coding-dense/codes");
    EXPECT_LT(relative_error(codes, expected), 1e-3);
  }
}

// Each atom stands three times, and λ₂ shares its weight equally: z = soft(x, λ) / (3 + λ₂).
TEST_F(Coding, FindsSupportsLargerThanTheSignal) {
  const Matrix<float> signals = random_matrix(20, 4, random);
  Matrix<float> dictionary(12, 4);
  for (Index k = 0; k < 12; ++k) dictionary(k, k % 4) = 1;
  for (const bool nonnegative : {false, true}) {
    Matrix<double> expected(20, 12);
    for (Index i = 0; i < 20; ++i) {
      for (Index k = 0; k < 12; ++k) {
        const double x = signals(i, k % 4);
        expected(i, k) =
            nonnegative && x < 0 ? 0 : sign(x) * std::max(std::abs(x) - 0.05, 0.0) / 3.2;
      }
    }
    EXPECT_LT(relative_error(code(signals, dictionary, {0.05, 0.2, nonnegative}), expected), 1e-4);
  }
}

TEST_F(Coding, IsOptimalAtAwkwardSizes) {
  using Sizes = std::array<Index, 3>;
  for (const auto [rows, dimension, atoms] :
       {Sizes{5, 1, 1}, Sizes{67, 16, 32}, Sizes{35, 31, 48}, Sizes{9, 43, 33}, Sizes{7, 3, 70},
        Sizes{3, 64, 256}, Sizes{2, 12, 1100}}) {
    const Matrix<float> signals = random_unit_rows(rows, dimension, random);
    const Matrix<float> dictionary = random_unit_rows(atoms, dimension, random);
    for (const bool nonnegative : {false, true}) {
      EXPECT_LT(residual(signals, dictionary, {0.05, 0.01, nonnegative}), 1e-5) << atoms;
    }
  }
}

TEST_F(Coding, IsOptimalForRandomProblems) {
  EXPECT_TRUE(rc::check([&] {
    Random own(*rc::gen::arbitrary<std::uint64_t>());
    const Index dimension = 1 + own.below(20);
    const Matrix<float> signals = random_unit_rows(3, dimension, own);
    const Matrix<float> dictionary = random_unit_rows(1 + own.below(45), dimension, own);
    const Matrix<float> guess = random_matrix(3, dictionary.rows(), own);
    const CodingOptions options{std::pow(10, own.uniform(-2.5, 0)),
                                own.below(4) == 0 ? 0 : std::pow(10, own.uniform(-3, 0)),
                                own.below(2) == 0};
    RC_ASSERT(residual(signals, dictionary, options, own.below(2) == 0 ? &guess : nullptr) < 1e-5);
  }));
}

TEST_F(Coding, IsOptimalWithNearlyParallelAtoms) {
  const Matrix<float> signals = smooth_descriptors(300, 16, random);
  const Matrix<float> dictionary = smooth_descriptors(32, 16, random);
  EXPECT_LT(residual(signals, dictionary, {.lambda2 = 0.005}), 1e-6);
  EXPECT_LT(residual(signals, dictionary, {.lambda2 = 0}), 1e-5);
}

TEST_F(Coding, SurvivesRepeatedAndZeroAtomsAndZeroSignals) {
  Matrix<float> signals = random_unit_rows(12, 4, random);
  std::ranges::fill(signals.row(5), 0.0F);
  Matrix<float> dictionary =
      random_unit_rows(6, 4, random).select_rows(std::vector<Index>{0, 1, 1, 2, 3, 0, 4, 5, 5});
  std::ranges::fill(dictionary.row(3), 0.0F);
  const Matrix<float> guess = random_matrix(12, 9, random);
  for (const double lambda : {0.0, 0.1}) {
    for (const double lambda2 : {0.0, 0.01}) {
      EXPECT_LT(residual(signals, dictionary, {lambda, lambda2}), 1e-5);
      EXPECT_LT(residual(signals, dictionary, {lambda, lambda2}, &guess), 1e-5);
    }
  }
}

TEST_F(Coding, ScalesWithTheSignalsAndLambda) {
  const Matrix<float> signals = random_unit_rows(10, 8, random);
  const Matrix<float> dictionary = random_unit_rows(20, 8, random);
  const Matrix<float> expected = code(signals, dictionary, {.lambda = 0.1});
  for (const float scale : {1e-8F, 1e8F}) {
    Matrix<float> scaled = signals;
    for (float& entry : scaled.values()) entry *= scale;
    Matrix<float> codes = code(scaled, dictionary, {.lambda = 0.1 * scale});
    for (float& entry : codes.values()) entry /= scale;
    EXPECT_LT(relative_error(codes, expected), 1e-4);
  }
}

// Norms from 10⁻⁴ to 10⁸. Each atom's slope is judged against its own norm.
TEST_F(Coding, IsOptimalForEachAtomWhateverItsNorm) {
  const Matrix<float> signals = random_unit_rows(9, 40, random);
  for (const Index atoms : {13, 39}) {
    Matrix<float> dictionary = random_unit_rows(atoms, 40, random);
    const auto norm = [](Index j) { return std::pow(10.0, j % 13 - 4); };
    for (Index j = 0; j < atoms; ++j) {
      for (float& entry : dictionary.row(j)) entry *= static_cast<float>(norm(j));
    }
    const Matrix<double> exact = dictionary.cast<double>();
    for (const CodingOptions options : {CodingOptions{0.05, 0.005}, {1e-6, 0}, {1e-6, 0, true}}) {
      const Matrix<double> codes = code(signals, dictionary, options).cast<double>();
      Matrix<double> residuals = signals.cast<double>();
      multiply_into(codes.view(), exact.view(), {.scale = -1, .keep = 1}, residuals.view());
      const Matrix<double> pulls = product_of(residuals, exact, {.b = Transpose::yes});
      for (Index entry = 0; entry < codes.size(); ++entry) {
        const double value = codes.data()[entry];
        const double slope = pulls.data()[entry] - options.lambda2 * value;
        const double miss = value != 0
                                ? std::abs(slope - options.lambda * sign(value))
                                : (options.nonnegative ? slope : std::abs(slope)) - options.lambda;
        ASSERT_LT(miss / norm(entry % atoms), 1e-5) << "norm " << norm(entry % atoms);
      }
    }
  }
}

TEST_F(Coding, SolvesOnSupportsWhateverTheNorms) {
  const Matrix<float> ones(1, 3, {1, 1, 1});
  const Matrix<float> dictionary(3, 3, {1e-4F, 0, 0, 0, 1, 0, 0, 0, 1e8F});
  EXPECT_LT(relative_error(solve_on_supports(dictionary, 0, ones, {1, 3, {1e-8F, 1, 1e16F}}), ones),
            1e-6);
}

TEST_F(Coding, EndsAtTheSameCodesFromAnyStart) {
  const Matrix<float> signals = smooth_descriptors(100, 16, random);
  const Matrix<float> dictionary = smooth_descriptors(32, 16, random);
  const Matrix<float> cold = code(signals, dictionary, {});
  const Matrix<float> unrelated = code(signals, smooth_descriptors(32, 16, random), {});
  EXPECT_LT(relative_error(code(signals, dictionary, {}, &cold), cold), 1e-4);
  EXPECT_LT(relative_error(code(signals, dictionary, {}, &unrelated), cold), 1e-4);
  EXPECT_EQ(code(signals, dictionary, {}), cold);
}

TEST_F(Coding, ShrinkageConvergesAndAccelerationHelps) {
  const Matrix<float> signals = random_unit_rows(6, 10, random);
  const Matrix<float> dictionary = random_unit_rows(40, 10, random);
  for (const bool nonnegative : {false, true}) {
    const Matrix<float> exact = code(signals, dictionary, {0.05, 0.05, nonnegative});
    const auto error = [&](Solver solver, Index iterations) {
      return relative_error(
          code(signals, dictionary, {0.05, 0.05, nonnegative, solver, iterations}), exact);
    };
    EXPECT_LT(error(Solver::ista, 100'000), 1e-3);
    EXPECT_LT(error(Solver::fista, 100'000), 1e-3);
    EXPECT_LT(error(Solver::fista, 60), error(Solver::ista, 60) / 2);
  }
}

TEST_F(Coding, AcceptsNoSignalsAndRefusesTheWrongDimension) {
  const Matrix<float> dictionary = random_unit_rows(5, 3, random);
  EXPECT_EQ(code(Matrix<float>(0, 3), dictionary, {}), Matrix<float>(0, 5));
  EXPECT_THROW(code(Matrix<float>(2, 4), dictionary, {}), std::invalid_argument);
}

}  // namespace taskdict
