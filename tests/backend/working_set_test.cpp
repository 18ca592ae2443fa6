// The working-set solver in each of its forms, against the active-set method in float64.
#include "backend/cpu/working_set.hpp"
#include <rapidcheck.h>
#include "backend/cpu/float64.hpp"
#include "backend/instruction_sets.hpp"
#include "learn/dictionary/sparse_coding.hpp"
#include "support/synthetic.hpp"

namespace taskdict {

class WorkingSet : public VectorTest {
 protected:
  Matrix<float> solve(const Matrix<float>& signals, const Matrix<float>& dictionary,
                      const CodingOptions& options, bool with_gram,
                      const Matrix<float>* guess = nullptr) {
    const cpu::ScaledDictionary scaled(dictionary, options.lambda2, with_gram);
    const auto solver = cpu::WorkingSetSolver::make(dictionary, scaled, options);
    const CsrMatrix codes = solver->solve(
        signals, [&](Index i) { return guess == nullptr ? nullptr : guess->row(i).data(); });
    fallbacks = solver->fallbacks();
    return expanded(codes);
  }

  static Matrix<double> in_float64(const Matrix<float>& signals, const Matrix<float>& dictionary,
                                   const CodingOptions& options) {
    Matrix<double> codes(signals.rows(), dictionary.rows());
    cpu::code_in_float64(signals.cast<double>(), dictionary.cast<double>(), options, codes.view());
    return codes;
  }

  Index fallbacks = 0;
};

// 55 signals are more than one product takes, and 29 entries fill no vector.
TEST_F(WorkingSet, FindsTheCodesToFloat32sLastBitsWithEveryInstructionSet) {
  const Matrix<float> signals = random_unit_rows(55, 29, random);
  for (const Index atoms : {131, 413}) {
    const Matrix<float> dictionary = random_unit_rows(atoms, 29, random);
    const CodingOptions options{0.08, 0.01, atoms == 131};
    const Matrix<double> expected = in_float64(signals, dictionary, options);
    on_each_instruction_set([&] {
      for (const bool with_gram : {true, false}) {
        EXPECT_LT(relative_error(solve(signals, dictionary, options, with_gram), expected), 1e-7);
        EXPECT_EQ(fallbacks, 0);
      }
    });
  }
}

TEST_F(WorkingSet, IsOptimalForRandomProblems) {
  EXPECT_TRUE(rc::check([&] {
    Random own(*rc::gen::arbitrary<std::uint64_t>());
    const Index dimension = 1 + own.below(30);
    const bool is_smooth = own.below(3) == 0 && dimension > 3;
    const auto draw = [&](Index rows) {
      return is_smooth ? smooth_descriptors(rows, dimension, own)
                       : random_unit_rows(rows, dimension, own);
    };
    const Matrix<float> signals = draw(3);
    const Matrix<float> dictionary = draw(1 + own.below(450));
    const CodingOptions options{std::pow(10, own.uniform(-2, 0)),
                                own.below(4) == 0 ? 0 : std::pow(10, own.uniform(-4, -1)),
                                own.below(2) == 0};
    Matrix<float> guess(3, dictionary.rows());
    for (Index i = own.below(12); i > 0; --i)
      guess.data()[own.below(guess.size())] = static_cast<float>(own.normal());
    const Matrix<float> codes = solve(signals, dictionary, options, own.below(2) == 0, &guess);
    RC_ASSERT(optimality_residual(signals, dictionary, options, codes) < 1e-6);
  }));
}

TEST_F(WorkingSet, FindsSupportsOfHundredsOfAtoms) {
  const Matrix<float> signals = random_unit_rows(2, 20, random);
  const Matrix<float> dictionary = random_unit_rows(500, 20, random);
  const CodingOptions options{0.01, 1};
  for (const bool with_gram : {true, false}) {
    const Matrix<float> codes = solve(signals, dictionary, options, with_gram);
    EXPECT_LT(std::ranges::count(codes.row(0), 0.0F), 300);
    EXPECT_LT(optimality_residual(signals, dictionary, options, codes), 1e-7);
    EXPECT_EQ(fallbacks, 0);
  }
}

// With no ridge and a support as large as the signal, each further atom is dependent.
TEST_F(WorkingSet, LeavesDependentAtomsToFloat64) {
  const Matrix<float> signals = random_unit_rows(5, 6, random);
  for (const Index distinct : {40, 1300}) {
    std::vector<Index> repeated(1300);
    for (Index& atom : repeated) atom = random.below(distinct);
    const Matrix<float> dictionary = random_unit_rows(distinct, 6, random).select_rows(repeated);
    for (const bool nonnegative : {false, true}) {
      const CodingOptions options{1e-3, 0, nonnegative};
      const Matrix<float> codes = solve(signals, dictionary, options, false);
      EXPECT_LT(optimality_residual(signals, dictionary, options, codes), 1e-6);
      EXPECT_GT(fallbacks, 0);
    }
  }
}

// Atom j times s and entry j of the code over s solve the same problem, but for the penalty.
TEST_F(WorkingSet, IsExactWhateverTheNorms) {
  Matrix<float> signals = random_unit_rows(4, 50, random);
  std::ranges::fill(signals.row(2), 0.0F);
  for (const float scale : {1e-18F, 1.0F, 1e18F}) {
    Matrix<float> dictionary = random_unit_rows(400, 50, random);
    for (Index k = 0; k < 400; ++k) {
      for (float& entry : dictionary.row(k)) entry *= k == 7 ? 0 : scale * (k % 3 == 0 ? 1e-3F : 1);
    }
    const CodingOptions options{0.2 * scale, 0.01 * scale * scale};
    for (const bool with_gram : {true, false}) {
      EXPECT_LT(relative_error(solve(signals, dictionary, options, with_gram),
                               in_float64(signals, dictionary, options)),
                1e-7);
      EXPECT_EQ(fallbacks, 0);
    }
  }
}

// Every atom's slope is λ to the last bit or two, so screening can rule out none of them.
TEST_F(WorkingSet, DecidesSlopesThatScreeningCannotTellFromLambda) {
  constexpr Index atoms = 400;
  Matrix<float> dictionary(atoms, atoms);
  Matrix<float> signal(1, atoms);
  for (Index k = 0; k < atoms; ++k) {
    dictionary(k, k) = 1;
    signal(0, k) = 0.5F + (k % 50 == 9 ? 2e-6F : -2e-6F);
  }
  for (const bool with_gram : {true, false}) {
    const Matrix<float> codes = solve(signal, dictionary, {0.5, 0}, with_gram);
    for (Index k = 0; k < atoms; ++k)
      EXPECT_NEAR(codes(0, k), std::max(signal(0, k) - 0.5F, 0.0F), 1e-10);
  }
}

TEST_F(WorkingSet, GivesTheSameBitsOnAnyNumberOfThreadsAndInAnyBatch) {
  const Matrix<float> signals = random_unit_rows(70, 12, random);
  for (const Index atoms : {500, 1100}) {
    const Matrix<float> dictionary = random_unit_rows(atoms, 12, random);
    HostCoder coder(*backend, dictionary, {});
    const auto on = [&](int threads, Index first) {
      const Caller caller(threads, [] {});
      return coder.dense_codes(signals.view().slice(first, 70 - first));
    };
    const Matrix<float> expected = on(1, 0);
    EXPECT_EQ(on(5, 0), expected);
    EXPECT_EQ(on(2, 33), expected.select_rows(numbers_between(33, 70)));
  }
}

}  // namespace taskdict
