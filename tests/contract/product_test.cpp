#include "contract/fixture.hpp"

namespace taskdict {

using Multiply = BackendTest;

TEST_F(Multiply, MatchesPencilAndDoesNotReadItsOutput) {
  const auto a = upload({2, 3, {1, 2, 3, 4, 5, 6}});
  const auto b = upload({3, 1, {1, 0, -1}});
  auto c = poisoned(2, 1);
  backend->multiply(a.view(), b.view(), {}, c.view());
  EXPECT_EQ(c.download(), Matrix<float>(2, 1, {-2, -2}));
}

TEST_F(Multiply, MatchesPlainLoopsForEveryTransposeAndAwkwardSize) {
  using Sizes = std::array<Index, 3>;
  for (const auto [rows, cols, depth] :
       {Sizes{597, 43, 19}, Sizes{7, 5, 5003}, Sizes{3, 1100, 2}, Sizes{1, 1, 1}, Sizes{4, 3, 0}}) {
    const Matrix<float> a = random_matrix(rows, depth, random);
    const Matrix<float> b = random_matrix(depth, cols, random);
    const Matrix<float> before = random_matrix(rows, cols, random);
    Matrix<double> expected(rows, cols);
    for (Index i = 0; i < rows; ++i) {
      for (Index j = 0; j < cols; ++j) {
        expected(i, j) = 0.5 * before(i, j);
        for (Index k = 0; k < depth; ++k) expected(i, j) -= 2.0 * a(i, k) * b(k, j);
      }
    }
    for (const Transpose flip_a : {Transpose::no, Transpose::yes}) {
      for (const Transpose flip_b : {Transpose::no, Transpose::yes}) {
        const auto left = upload(flip_a == Transpose::yes ? a.transposed() : a);
        const auto right = upload(flip_b == Transpose::yes ? b.transposed() : b);
        auto c = upload(before);
        backend->multiply(left.view(), right.view(), {flip_a, flip_b, -2, 0.5}, c.view());
        EXPECT_LT(relative_error(c.download(), expected), 1e-5)
            << rows << " " << cols << " " << depth;
      }
    }
  }
}

TEST_F(Multiply, NamesTheShapesThatDoNotFit) {
  auto a = poisoned(2, 3);
  EXPECT_THAT([&] { backend->multiply(a.view(), a.view(), {}, a.view()); },
              testing::ThrowsMessage<std::invalid_argument>(
                  testing::HasSubstr("multiply: expected B of 3 x 3, received 2 x 3")));
}

}  // namespace taskdict
