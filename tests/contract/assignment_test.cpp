#include <rapidcheck.h>

#include "backend/cpu/cpu_backend.hpp"
#include "contract/assignment_problem.hpp"
#include "contract/fixture.hpp"

namespace taskdict {

class AssignBits : public BackendTest {
 protected:
  static Bits bits(Index rows, Index cols, std::vector<float> values) {
    return positive_entries({rows, cols, std::move(values)});
  }

  /// The shape with neither of its optional terms, with each, and with both.
  static std::array<AssignmentShape, 4> with_all_terms(const AssignmentShape& shape) {
    const auto [samples, atoms, classes, groups] = shape;
    return {
        {{samples, atoms, 0, 0}, {samples, atoms, classes, 0}, {samples, atoms, 0, groups}, shape}};
  }

  /// The contract's words, a bit at a time.
  static Assigned sweep_plainly(const AssignmentProblem& problem) {
    Assigned result{problem.start, {problem.start.rows(), 1}};
    Bits& codes = result.codes;
    for (Index i = 0; i < codes.rows(); ++i) {
      double lowest = problem.objective(i, codes);
      for (double before = HUGE_VAL; lowest < before;) {
        before = lowest;
        for (Index k = 0; k < codes.cols(); ++k) {
          codes.set(i, k, !codes(i, k));
          const double flipped = problem.objective(i, codes);
          if (flipped < lowest - problem.least_gain(k)) {
            lowest = flipped;
          } else {
            codes.set(i, k, !codes(i, k));
          }
        }
      }
      result.changes(i, 0) = static_cast<float>(lowest - problem.objective(i, problem.start));
    }
    return result;
  }

  /// Expects the predicted changes to be true, and no flip to be left that would gain.
  void expect_local_optima(const AssignmentShape& shape) {
    SCOPED_TRACE(fmt::format("K = {}, C = {}, G = {}", shape.atoms, shape.classes, shape.groups));
    const AssignmentProblem problem = random_assignment(shape, Entries::real, random);
    const auto [codes, changes] = problem.solve(*backend);
    for (Index i = 0; i < shape.samples; ++i) {
      const double before = problem.objective(i, problem.start);
      const double after = problem.objective(i, codes);
      const double rounding = 1e-5 * (10 + std::abs(before) + std::abs(after));
      EXPECT_LE(changes(i, 0), 0);
      EXPECT_NEAR(changes(i, 0), after - before, rounding);
      const std::vector<double> neighbours = problem.neighbours(i, codes);
      for (Index k = 0; k < shape.atoms; ++k) {
        ASSERT_GT(neighbours[k], after - problem.least_gain(k) - 1e-3) << "bit " << k;
      }
    }
    EXPECT_EQ(codes, positive_entries(codes.unpacked())) << "a bit past K is set";
  }
};

// x = 3 and atoms 1, 2 and 3. From 000, bits 0 and 1 come first; from 111, they go first.
TEST_F(AssignBits, SweepsFromTheFirstBit) {
  const AssignmentProblem problem{.atoms = {3, 1, {1, 2, 3}},
                                  .samples = {3, 1, {3, 3, 3}},
                                  .start = bits(3, 3, {0, 0, 0, 1, 1, 1, 0, 0, 1}),
                                  .classifier = {3, 0}};
  EXPECT_EQ(problem.solve(*backend),
            (Assigned{bits(3, 3, {1, 1, 0, 0, 0, 1, 0, 0, 1}), {3, 1, {-9, -9, 0}}}));
}

// Setting the bit costs 1. It takes class 2's hinge from 1 to 0, and class 0's from 1 to 3. Class 1
// passes class 0, but class 2 passes it.
TEST_F(AssignBits, WeighsTheHingeAgainstEveryRival) {
  const AssignmentProblem problem{.atoms = {1, 1, {1}},
                                  .samples = {3, 1},
                                  .start = {3, 1},
                                  .weight = 4,
                                  .classifier = {1, 3, {0, 1, 2}},
                                  .labels = {3, 1, {2, 0, 1}}};
  EXPECT_EQ(problem.solve(*backend), (Assigned{bits(3, 1, {1, 0, 0}), {3, 1, {-3, 0, 0}}}));
}

// The atom is 0, so only the costs count: 1 ± 3 in group 0, and −2 ± 1 in group 1.
TEST_F(AssignBits, ChargesForABitByItsGroupAndItsStart) {
  const AssignmentProblem problem{.atoms = {1, 1},
                                  .samples = {4, 1},
                                  .start = bits(4, 1, {0, 1, 0, 1}),
                                  .classifier = {1, 0},
                                  .costs = {2, 1, {1, -2}},
                                  .own = {2, 1, {3, 1}},
                                  .groups = {4, 1, {0, 0, 1, 1}}};
  EXPECT_EQ(problem.solve(*backend), (Assigned{bits(4, 1, {1, 0, 1, 1}), {4, 1, {-2, -4, -3, 0}}}));
}

TEST_F(AssignBits, LeavesAGainBelowTheThreshold) {
  const AssignmentProblem problem{.atoms = {1, 1, {1}},
                                  .samples = {3, 1, {0.5F, 0.50004F, 0.50006F}},
                                  .start = {3, 1},
                                  .classifier = {1, 0}};
  EXPECT_EQ(problem.solve(*backend).codes, bits(3, 1, {0, 0, 1}));
}

// The second sweep's gain vanishes beside the first's, even in float64, and a third is needed.
TEST_F(AssignBits, SweepsOnAfterAHugeGain) {
  const AssignmentProblem problem{
      .atoms = {4, 4, {1, 0, 0, 0, -1, 1, 0, 0, 0, -1, 1, 0, 0, 0, 0, 1e10F}},
      .samples = {1, 4, {0, 0.5F, 2, 1e10F}},
      .start = {1, 4},
      .classifier = {4, 0}};
  EXPECT_EQ(problem.solve(*backend).codes, bits(1, 4, {1, 1, 1, 1}));
}

TEST_F(AssignBits, FlipsWhatAPlainSweepFlips) {
  for (const Index atoms : {5, 33, 70}) {
    for (const AssignmentShape& shape : with_all_terms({9, atoms, 35, 3})) {
      const AssignmentProblem problem = random_assignment(shape, Entries::halves, random);
      EXPECT_EQ(problem.solve(*backend), sweep_plainly(problem)) << atoms;
    }
  }
}

TEST_F(AssignBits, PredictsItsChangesAndLeavesNoGainAtAwkwardSizes) {
  for (const AssignmentShape size : {AssignmentShape{13, 1, 2, 1},
                                     {5, 31, 33, 2},
                                     {5, 32, 32, 5},
                                     {3, 64, 3, 2},
                                     {3, 65, 65, 3},
                                     {11, 85, 40, 40}}) {
    for (const AssignmentShape& shape : with_all_terms(size)) expect_local_optima(shape);
  }
}

TEST_F(AssignBits, EndsAmongTheLocalOptimaOfBruteForce) {
  EXPECT_TRUE(rc::check([&] {
    Random own(*rc::gen::arbitrary<std::uint64_t>());
    const Index atoms = 1 + own.below(8);
    const AssignmentProblem problem = random_assignment(
        with_all_terms({1, atoms, 2 + own.below(4), 2})[own.below(4)], Entries::halves, own);
    std::vector<double> objectives(1 << atoms);
    for (Word code = 0; code < objectives.size(); ++code) {
      objectives[code] = problem.objective(0, {{1, 1, {code}}, atoms});
    }
    const auto [codes, changes] = problem.solve(*backend);
    const Word found = codes.words()(0, 0);
    RC_ASSERT(changes(0, 0) == objectives.at(found) - objectives[problem.start.words()(0, 0)]);
    for (Index k = 0; k < atoms; ++k)
      RC_ASSERT(objectives[found ^ Word{1} << k] >= objectives[found]);
  }));
}

TEST_F(AssignBits, AgreesWithTheCpuAndWithItself) {
  for (const AssignmentShape& shape : with_all_terms({37, 85, 40, 40})) {
    const AssignmentProblem exact = random_assignment(shape, Entries::halves, random);
    EXPECT_EQ(exact.solve(*backend), exact.solve(*make_cpu_backend()));
  }
  const AssignmentProblem rounded = random_assignment({9, 85, 40, 40}, Entries::real, random);
  EXPECT_EQ(rounded.solve(*backend), rounded.solve(*backend));
}

TEST_F(AssignBits, TakesOverAThousandBitsAndHundredsOfClasses) {
  expect_local_optima({2, 1554, 950, 7});
}

TEST_F(AssignBits, AcceptsNoSamplesAndNoBits) {
  for (const AssignmentShape size : {AssignmentShape{0, 5, 2, 1}, {3, 0, 2, 1}}) {
    for (const AssignmentShape& shape : with_all_terms(size)) {
      EXPECT_EQ(random_assignment(shape, Entries::real, random).solve(*backend),
                (Assigned{{shape.samples, shape.atoms}, {shape.samples, 1}}));
    }
  }
}

TEST_F(AssignBits, RefusesOneClassAndCostsOfTheWrongLength) {
  EXPECT_THROW(random_assignment({2, 4, 1, 0}, Entries::real, random).solve(*backend),
               std::invalid_argument);
  AssignmentProblem problem = random_assignment({2, 4, 0, 1}, Entries::real, random);
  problem.costs = {1, 5};
  EXPECT_THROW(problem.solve(*backend), std::invalid_argument);
}

}  // namespace taskdict
