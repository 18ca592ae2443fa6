#include "contract/fixture.hpp"
#include "linalg/algebra.hpp"

namespace taskdict {

class PositiveDefinite : public BackendTest {
 protected:
  Matrix<float> solve(const Matrix<float>& matrix, const Matrix<float>& right) {
    auto solution = upload(right);
    backend->solve_positive_definite(upload(matrix).view(), solution.view());
    return solution.download();
  }

  static auto FailsAtRow(const std::string& row) {
    return testing::ThrowsMessage<std::runtime_error>(
        testing::EndsWith("not positive definite, at row " + row));
  }

  const Matrix<float> sound{2, 2, {4, 2, 2, 2}};
};

TEST_F(PositiveDefinite, SolvesForEachColumn) {
  EXPECT_LT(relative_error(solve(sound, {2, 3, {4, 2, 2, 2, 2, 0}}),
                           Matrix<float>(2, 3, {1, 0, 1, 0, 1, -1})),
            1e-6);
}

TEST_F(PositiveDefinite, RecoversAPlantedSolutionAtAwkwardSizes) {
  for (const auto& [order, count] :
       {std::pair{1, 1}, {1, 7}, {33, 1}, {33, 33}, {85, 259}, {300, 2}}) {
    const Matrix<float> root = random_matrix(order, 2 * order + 3, random);
    const Matrix<float> matrix = product_of(root, root, {.b = Transpose::yes});
    const Matrix<float> planted = random_matrix(order, count, random);
    const Matrix<float> right = product_of(matrix, planted);
    const Matrix<float> solution = solve(matrix, right);
    EXPECT_LT(relative_error(solution, planted), 2e-5) << order;
    EXPECT_EQ(solve(matrix, right), solution);
  }
}

TEST_F(PositiveDefinite, FailsOnceForAMatrixThatIsNot) {
  EXPECT_THAT([&] { solve({2, 2, {1, 2, 2, 1}}, {2, 1, {1, 1}}); }, FailsAtRow("2"));
  EXPECT_THAT([&] { solve({2, 2}, {2, 0}); }, FailsAtRow("1"));
  EXPECT_NO_THROW(solve(sound, {2, 1}));
}

TEST_F(PositiveDefinite, ALaterSolveDoesNotHideAFailure) {
  auto singular = upload({2, 2, {1, 1, 1, 1}});
  auto zeros = upload({2, 2});
  auto regular = upload(sound);
  auto right = upload({2, 1});
  const auto solve_all = [&] {
    for (auto* matrix : {&singular, &zeros, &regular}) {
      backend->solve_positive_definite(matrix->view(), right.view());
    }
    backend->synchronise();
  };
  EXPECT_THAT(solve_all, FailsAtRow("2"));
}

TEST_F(PositiveDefinite, AcceptsEmptySystemsAndRefusesTheWrongOrder) {
  EXPECT_EQ(solve({0, 0}, {0, 3}), Matrix<float>(0, 3));
  EXPECT_EQ(solve(sound, {2, 0}), Matrix<float>(2, 0));
  EXPECT_THROW(solve(sound, {3, 2}), std::invalid_argument);
}

}  // namespace taskdict
