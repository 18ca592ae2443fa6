#include "contract/network_problem.hpp"

namespace taskdict {

class Unroll : public BackendTest {
 protected:
  static void in_each_mode(NetworkProblem& problem, const std::function<void()>& check) {
    for (const bool nonnegative : {false, true}) {
      for (const Activation activation : {Activation::identity, Activation::atan}) {
        SCOPED_TRACE(fmt::format("{} signals, non-negative {}, atan {}", problem.signals.rows(),
                                 nonnegative, activation == Activation::atan));
        problem.nonnegative = nonnegative;
        problem.activation = activation;
        check();
      }
    }
  }
};

TEST_F(Unroll, ShrinksByEitherSignAndHasNoSlopeAtAKink) {
  NetworkProblem problem({4, 1, 2, 1}, random);
  problem.signals = {4, 1, {-3, 0.5F, 1, 2}};
  problem.weights = {2, 2, {1, 1, 1, -1}};
  problem.offsets = {0, 4};
  problem.row_weights = {4, 1, {1, 1, 1, 1}};
  problem.sum_slopes = {1, 2, {1, 1}};
  problem.activation = Activation::identity;
  EXPECT_EQ(problem.codes(*backend), Matrix<float>(4, 2, {-2, -4, 0, 1, 0, 2, 1, 3}));
  EXPECT_EQ(problem.gradient(*backend), Matrix<float>(2, 2, {-1, 1, 0, -1}));
  problem.nonnegative = true;
  EXPECT_EQ(problem.codes(*backend), Matrix<float>(4, 2, {0, 0, 0, 1.5F, 0, 2, 1, 3}));
  EXPECT_EQ(problem.gradient(*backend), Matrix<float>(2, 2, {2, 3.5F, -1, -3}));
}

TEST_F(Unroll, AndItsAdjointMatchTheirDefinitionsAtAwkwardSizes) {
  for (const NetworkSize& size : std::vector<NetworkSize>{
           {0, 3, 5, 2}, {1, 1, 1, 3}, {97, 16, 32, 3}, {53, 17, 33, 4}, {24, 5, 70, 1}}) {
    NetworkProblem problem(size, random);
    in_each_mode(problem, [&] { expect_plain_answers(problem, *backend); });
  }
}

TEST_F(Unroll, HasTheGradientOfFiniteDifferences) {
  NetworkProblem problem({15, 3, 5, 3}, random);
  in_each_mode(problem, [&] {
    const Matrix<double> differences = central_differences(
        problem.weights.cast<double>(), 1e-7,
        [&](const Matrix<double>& point) { return problem.answers(point).loss; });
    EXPECT_LT(relative_error(problem.gradient(*backend), differences), 1e-5);
  });
}

TEST_F(Unroll, RefusesShapesThatDoNotFit) {
  NetworkProblem problem({2, 3, 5, 2}, random);
  for (const Index layers : {0, 1, 3}) {
    problem.layers = layers;
    EXPECT_THROW(problem.codes(*backend), std::invalid_argument);
    EXPECT_THROW(problem.gradient(*backend), std::invalid_argument);
  }
  problem.layers = 2;
  problem.sum_slopes = {6, 4};
  EXPECT_THROW(problem.gradient(*backend), std::invalid_argument);
}

}  // namespace taskdict
