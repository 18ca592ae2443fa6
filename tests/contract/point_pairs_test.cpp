#include "contract/fixture.hpp"
#include "linalg/algebra.hpp"

namespace taskdict {

using CountPairs = BackendTest;

TEST_F(CountPairs, ByPencil) {
  // From the key, 0.3 along its normal, to a point whose normal is at right angles; and the key
  // again.
  const Matrix<float> points(3, 6, {1, 1, 1, 0, 0, 1, 1, 1, 1.3F, 1, 0, 0, 1, 1, 1, 0, 1, 0});
  Matrix<double> expected(1, PointPairs::columns);
  for (const int angle_bin : {4, 5 + 0, 10 + 0}) expected(0, angle_bin * PointPairs::rings + 2) = 1;
  for (const int ball : {1, 2}) {
    expected(0, PointPairs::counts + 9 * ball + 2) = 0.3;
    expected(0, PointPairs::counts + 9 * ball + 8) = 0.09;
  }
  DeviceMatrix<> statistics(*backend, 1, PointPairs::columns);
  backend->count_pairs(upload(points).view(), statistics.view());
  EXPECT_LT(relative_error(statistics.download(), expected), 1e-6);
}

TEST_F(CountPairs, MatchesPlainLoopsAtAnAwkwardSize) {
  constexpr Index keys = 67;
  const Matrix<float> points =
      side_by_side(random_matrix(203, 3, random), random_unit_rows(203, 3, random));
  constexpr std::array ring_ends = {0.125, 0.25, 0.375, 0.5, 0.75, 1.0, 1.25, 1.5, 1.75, 2.0, 2.5};
  Matrix<double> expected(keys, PointPairs::columns);
  for (Index pair = 0; pair < keys * points.rows(); ++pair) {
    const Index key = pair / points.rows();
    const float* p = &points(key, 0);
    const float* q = &points(pair % points.rows(), 0);
    if (p == q) continue;
    const std::array<double, 3> u = {q[0] - p[0], q[1] - p[1], q[2] - p[2]};
    const double d = std::hypot(u[0], u[1], u[2]);
    const auto ring = std::ranges::upper_bound(ring_ends, d) - ring_ends.begin();
    const auto dot = [](const auto* a, const auto* b) {
      return std::abs(1.0 * a[0] * b[0] + a[1] * b[1] + a[2] * b[2]);
    };
    for (int angle = 0; const double cosine :
                        {dot(p + 3, u.data()) / d, dot(q + 3, u.data()) / d, dot(p + 3, q + 3)})
      ++expected(
          key,
          (5 * angle++ + std::min(static_cast<int>(5 * cosine), 4)) * PointPairs::rings + ring);
    const std::array terms = {u[0],        u[1],        u[2],        u[0] * u[0], u[0] * u[1],
                              u[0] * u[2], u[1] * u[1], u[1] * u[2], u[2] * u[2]};
    for (int k = 0; k < 27; ++k)
      expected(key, PointPairs::counts + k) +=
          d < std::array{0.25, 0.5, 1.0}[k / 9] ? terms[k % 9] : 0;
  }
  DeviceMatrix<> statistics(*backend, keys, PointPairs::columns);
  backend->count_pairs(upload(points).view(), statistics.view());
  // Rounding may carry a pair or two over a bin's edge.
  EXPECT_LT(relative_error(statistics.download(), expected), 5e-3);
  EXPECT_THROW(backend->count_pairs(upload(Matrix<float>(5, 6)).view(), statistics.view()),
               std::invalid_argument);
}

}  // namespace taskdict
