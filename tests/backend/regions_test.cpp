// The solvers that work from a table of regions, on each instruction set that this processor has.
#include "backend/cpu/regions.hpp"
#include "backend/instruction_sets.hpp"
#include "learn/dictionary/sparse_coding.hpp"
#include "support/synthetic.hpp"

namespace taskdict {

class Regions : public VectorTest {
 protected:
  /// Every third row is negated, so that codes have both signs.
  Matrix<float> signed_descriptors(Index rows, Index cols, float scale = 1) {
    Matrix<float> signals = smooth_descriptors(rows, cols, random);
    for (Index i = 0; i < rows; ++i) {
      for (float& entry : signals.row(i)) entry *= i % 3 == 0 ? -scale : scale;
    }
    return signals;
  }

  struct Pivoted {
    Matrix<float> codes;
    std::vector<Index> solved;
  };

  static Pivoted pivot_from_zero(const Matrix<float>& signals, const Matrix<float>& dictionary,
                                 const CodingOptions& options, cpu::RegionTable& table) {
    Pivoted result{{signals.rows(), dictionary.rows()}, numbers_between(0, signals.rows())};
    const cpu::Gram gram(dictionary.view(), options.lambda2);
    for (const Index row :
         cpu::code_by_pivoting(signals.view(), gram, options, table, {}, result.codes.view())) {
      std::erase(result.solved, row);
    }
    return result;
  }
};

TEST_F(Regions, PivotingMeetsTheOptimalityConditionsAtAwkwardSizes) {
  for (const auto [entries, atoms] : {std::pair(3, 9), {16, 32}, {31, 48}, {17, 67}, {9, 128}}) {
    const Matrix<float> signals = signed_descriptors(301, entries);
    const Matrix<float> dictionary = signed_descriptors(atoms, entries);
    for (const bool nonnegative : {false, true}) {
      const CodingOptions options{.lambda = 0.1, .lambda2 = 0.001, .nonnegative = nonnegative};
      on_each_instruction_set([&] {
        cpu::RegionTable table;
        const auto [codes, solved] = pivot_from_zero(signals, dictionary, options, table);
        EXPECT_GT(solved.size(), 270) << atoms;
        EXPECT_LT(optimality_residual(signals.select_rows(solved), dictionary, options,
                                      codes.select_rows(solved)),
                  2e-7)
            << atoms;
      });
    }
  }
}

TEST_F(Regions, TellsASlopeFromLambdaBeyondFloat32) {
  // With orthonormal atoms, the code is the signal shrunk by λ.
  Matrix<float> dictionary(8, 8);
  for (Index k = 0; k < 8; ++k) dictionary(k, k) = 1;
  const Matrix<float> signal(1, 8, {1, 0.25, 0, 0, 0, 0, 0, 0});
  for (const double excess : {-4e-9, 4e-9}) {
    cpu::RegionTable table;
    const auto [codes, solved] =
        pivot_from_zero(signal, dictionary, {.lambda = 0.25 - excess, .lambda2 = 0}, table);
    ASSERT_EQ(solved.size(), 1);
    EXPECT_NEAR(codes(0, 1), std::max(excess, 0.0), 1e-12);
  }
}

TEST_F(Regions, CodesAreTheSameWhenTheTableIsFull) {
  const Matrix<float> dictionary = random_unit_rows(64, 12, random);
  const Matrix<float> signals = random_unit_rows(500, 12, random);
  cpu::RegionTable empty;
  cpu::RegionTable full;
  const Pivoted filling = pivot_from_zero(random_unit_rows(9000, 12, random), dictionary, {}, full);
  const Pivoted expected = pivot_from_zero(signals, dictionary, {}, empty);
  EXPECT_EQ(pivot_from_zero(signals, dictionary, {}, full).codes, expected.codes);
  const auto is_missing = [&](const cpu::SignedSupport& support) { return !full.find(support); };
  EXPECT_GT(std::ranges::count_if(cpu::supports_of(filling.codes.view()), is_missing), 1000);
}

TEST_F(Regions, RowsThatPivotingLeavesAreStillExact) {
  Matrix<float> dictionary = signed_descriptors(40, 10);
  std::ranges::copy(dictionary.row(0), dictionary.row(1).begin());
  // Singular supports, supports of more than 16 atoms, and no bound on the slopes' error.
  for (const CodingOptions& options : {CodingOptions{.lambda = 0.01, .lambda2 = 0},
                                       {.lambda = 0.25, .lambda2 = 0.12},
                                       {.lambda = 0, .lambda2 = 0.001, .nonnegative = true}}) {
    const Matrix<float> signals = signed_descriptors(6000, 10);
    const Matrix<float> codes = code(signals, dictionary, options);
    EXPECT_LT(optimality_residual(signals, dictionary, options, codes), 2e-7);
    EXPECT_LT(optimality_residual(signals, dictionary, options,
                                  code(signals, dictionary, options, &codes)),
              2e-7);
  }
}

TEST_F(Regions, CodesScaleWithTheSignalsAndLambda) {
  const Matrix<float> dictionary = signed_descriptors(32, 16);
  const Matrix<float> signals = signed_descriptors(6000, 16);
  const Matrix<float> expected = code(signals, dictionary, {});
  for (const float scale : {0x1p-90F, 0x1p90F}) {
    Matrix<float> scaled = signals;
    for (float& entry : scaled.values()) entry *= scale;
    Matrix<float> codes = code(scaled, dictionary, {.lambda = 0.25 * scale});
    for (float& entry : codes.values()) entry /= scale;
    EXPECT_LT(relative_error(codes, expected), 1e-7) << scale;
  }
}

TEST_F(Regions, TheGradientIsTheSumOfThoseOfSingleRows) {
  for (const auto [entries, lambda2] : {std::pair(5, 0.005), {16, 0.03}, {31, 0.06}}) {
    const Matrix<float> dictionary = signed_descriptors(45, entries);
    const Matrix<float> signals = signed_descriptors(1300, entries);
    const Activation activation = entries == 16 ? Activation::identity : Activation::atan;
    const GradientProblem whole{signals,         dictionary,
                                lambda2,         code(signals, dictionary, {.lambda2 = lambda2}),
                                {0, 1250, 1300}, random_matrix(1300, 1, random),
                                activation,      random_matrix(2, 45, random)};
    ASSERT_TRUE(cpu::supports_recur(whole.codes.view()));

    // No support recurs in a single row, so it is solved from a factor of its own.
    Matrix<double> expected(45, entries);
    for (Index i = 0; i < signals.rows(); ++i) {
      const std::vector<Index> row{i};
      const GradientProblem single{signals.select_rows(row),
                                   dictionary,
                                   lambda2,
                                   whole.codes.select_rows(row),
                                   {0, 1},
                                   whole.weights.select_rows(row),
                                   activation,
                                   whole.sum_slopes.select_rows(std::vector{i / 1250})};
      std::ranges::transform(expected.values(), single.solve(*backend).values(), expected.data(),
                             std::plus());
    }
    on_each_instruction_set(
        [&] { EXPECT_LT(relative_error(whole.solve(*backend), expected), 1e-5); });
  }
}

}  // namespace taskdict
