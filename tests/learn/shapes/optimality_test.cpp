#include "learn/dictionary/sparse_coding.hpp"

#include "support/support.hpp"

namespace taskdict {

// The coding tests lean on this measure, so it must see each way of being wrong.
TEST(Optimality, IsZeroOnlyAtTheSolution) {
  const auto residual = [](float first, float second, bool nonnegative = false) {
    return optimality_residual(Matrix<float>(1, 2, {2, -1}), Matrix<float>(2, 2, {1, 0, 0, 1}),
                               {0.5, 1, nonnegative}, Matrix<float>(1, 2, {first, second}));
  };
  EXPECT_EQ(residual(0.75, -0.25), 0);
  EXPECT_EQ(residual(1, -0.25), 0.5);
  EXPECT_EQ(residual(0.75, 0), 0.5);
  EXPECT_EQ(residual(0.75, 0, true), 0);
  EXPECT_EQ(residual(0.75, -0.25, true), HUGE_VAL);
  EXPECT_EQ(residual(NAN, -0.25), HUGE_VAL);
}

}  // namespace taskdict
