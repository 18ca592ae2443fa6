#include "learn/preprocess/regression.hpp"

#include <rapidcheck.h>

#include "core/classes.hpp"
#include "learn/preprocess/fixtures.hpp"
#include "learn/preprocess/selection.hpp"

namespace taskdict {
namespace {

struct Problem {
  Problem(Index count, Index landmark_count, Random random, Index columns = 6)
      : samples(random_matrix(count, columns, random)),
        targets(random_matrix(count, 2, random).cast<double>()),
        landmarks(draw_subset(count, landmark_count, random)),
        smoothing{random.uniform(0.5, 1.5), random.uniform(0.05, 1)} {}

  Matrix<double> kernel(std::span<const Index> rows, std::span<const Index> cols) const {
    Matrix<double> values(std::ssize(rows), std::ssize(cols));
    for (Index i = 0; i < values.rows(); ++i) {
      for (Index j = 0; j < values.cols(); ++j) {
        const double square = squared_distance(samples.row(rows[i]), samples.row(cols[j]));
        values(i, j) = 1 / (1 + square / (2 * smoothing.bandwidth * smoothing.bandwidth));
      }
    }
    return values;
  }

  // The outputs at `queries` of a fit from scratch without the sample `absent`.
  Matrix<double> refit(std::span<const Index> queries, Index absent = -1) const {
    std::vector<Index> rows = all();
    std::vector<Index> cols = landmarks;
    std::erase(rows, absent);
    std::erase(cols, absent);
    const Matrix<double> k = kernel(rows, cols);
    Matrix<double> system = kernel(cols, cols);
    for (Index j = 0; j < system.rows(); ++j) system(j, j) += jitter;
    multiply_into(k.view(), k.view(),
                  {.a = Transpose::yes, .keep = static_cast<float>(smoothing.ridge)},
                  system.view());
    Matrix<double> weights = product_of(k, targets.select_rows(rows), {.a = Transpose::yes});
    solve_in_place(system.view(), weights.view());
    return product_of(kernel(queries, cols), weights);
  }

  Matrix<double> left_out(std::span<const Index> queries) const {
    Matrix<double> outputs(std::ssize(queries), 2);
    for (Index q = 0; q < outputs.rows(); ++q) {
      const Matrix<double> own = refit(queries.subspan(q, 1), queries[q]);
      std::ranges::copy(own.values(), outputs.row(q).begin());
    }
    return outputs;
  }

  std::vector<Index> all() const { return draw_subset(samples.rows(), samples.rows(), Random(0)); }

  Regression regress() const {
    return std::ssize(landmarks) == samples.rows()
               ? regress_exactly(samples, targets, smoothing)
               : regress_on_landmarks(samples, targets.cast<float>(), landmarks, smoothing,
                                      {cpu_backend()});
  }

  Matrix<float> samples;
  Matrix<double> targets;
  std::vector<Index> landmarks;
  Smoothing smoothing;
  double jitter = 0;  // On the diagonal of Kₘₘ.
};

}  // namespace

TEST(Regression, LeavingOutEqualsFittingAgain) {
  EXPECT_TRUE(rc::check([] {
    const Random random(*rc::gen::arbitrary<std::uint64_t>());
    const Problem problem(20, *rc::gen::element<Index>(2, 7, 19, 20), random);
    const Matrix<double> expected = problem.left_out(problem.all());
    RC_ASSERT(relative_error(problem.regress().left_out, expected) < 1e-3);
    if (std::ssize(problem.landmarks) < 20) return;
    const RidgePath path(problem.samples, problem.targets, problem.smoothing.bandwidth);
    const double error = squared_distance(expected.values(), problem.targets.values()) / 20;
    RC_ASSERT(std::abs(path.error(problem.smoothing.ridge) / error - 1) < 1e-4);
  }));
}

TEST(Regression, CopiesAreLeftOutTogether) {
  for (const Index landmarks : {7, 20}) {
    Problem problem(20, landmarks, Random(5));
    const std::vector<Index> copies = {3, 8, 15};
    for (const Index i : copies)
      std::ranges::copy(problem.samples.row(3), problem.samples.row(i).begin());
    const auto outputs = [&] {
      const Matrix<float> targets = problem.targets.cast<float>();
      const CopyGroups groups(first_copies<float>(problem.samples), targets, RowPartition(20));
      return (landmarks == 20 ? regress_exactly(problem.samples, problem.targets, problem.smoothing,
                                                alone(), groups)
                              : regress_on_landmarks(problem.samples, targets, problem.landmarks,
                                                     problem.smoothing, {cpu_backend()}, groups))
          .left_out.select_rows(copies);
    };
    const Matrix<float> before = outputs();
    for (const Index i : copies) problem.targets(i, 0) += static_cast<double>(i);
    EXPECT_LT(relative_error(outputs(), before), 1e-2) << landmarks;
  }
}

// With 400 landmarks float32 is tried, and is enough in many dimensions but not in few.
TEST(Regression, AgreesWithAPlainFitAcrossBatches) {
  Problem crowded(700, 400, Random(4), 3);
  crowded.jitter = 1e-4;  // It shows when landmarks lie this close.
  for (const Problem& problem : {Problem(2597, 271, Random(1)), Problem(300, 300, Random(2)),
                                 Problem(2100, 400, Random(3), 30), crowded}) {
    const Regression regression = problem.regress();
    const Matrix<float> outputs = regression_outputs(
        cpu_backend(), problem.samples, problem.samples.select_rows(problem.landmarks),
        regression.weights, problem.smoothing.bandwidth);
    EXPECT_LT(relative_error(outputs, problem.refit(problem.all())), 2e-3);
    const std::vector<Index> few{0, problem.samples.rows() - 1, problem.landmarks.back()};
    EXPECT_LT(relative_error(regression.left_out.select_rows(few), problem.left_out(few)), 2e-3);
  }
}

TEST(Selection, FollowsTheDetailAndTheNoiseOfTheTargets) {
  const auto chosen = [](double frequency, double noise, const EmbeddingOptions& options = {}) {
    Random random(3);
    const Matrix<float> samples = random_matrix(200, 1, random);
    std::vector<float> scores;
    for (const float x : samples.values()) {
      scores.push_back(static_cast<float>(std::sin(frequency * x) + noise * random.normal()));
    }
    return choose_smoothing(samples, scores_of(scores), options, random);
  };
  EXPECT_LT(chosen(12, 0.1).bandwidth, 0.6);
  EXPECT_GT(chosen(0.5, 0.1).bandwidth, 1.2);
  EXPECT_GT(chosen(2, 1).ridge, 10 * chosen(2, 0).ridge);
  EXPECT_EQ(chosen(2, 1, {.bandwidth = 0.123}).bandwidth, 0.123);
  EXPECT_EQ(chosen(2, 1, {.ridge = 0.456}).ridge, 0.456);
}

}  // namespace taskdict
