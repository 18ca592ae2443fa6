#include "contract/fixture.hpp"
#include "linalg/vectors.hpp"

namespace taskdict {

class Drawing : public BackendTest {
 protected:
  Matrix<float> draw(const Matrix<float>& rows, const std::vector<float>& points) {
    auto drawn = poisoned(std::ssize(points), rows.cols());
    backend->draw_rows(upload(rows).view(), upload({1, std::ssize(points), points}).data(),
                       drawn.view());
    return drawn.download();
  }

  const float almost_one = std::nextafter(1.0F, 0.0F);
};

// The squares end at 0, 1, 1, 5, 6, 7, 8 and 8.
TEST_F(Drawing, GivesABoundaryToTheLaterRowAndNothingToZeroRows) {
  for (const float scale : {1.0F, 0x1p-100F, 0x1p100F}) {
    Matrix<float> rows(8, 1, {0, 1, 0, 2, -1, 1, -1, 0});
    for (float& entry : rows.values()) entry *= scale;
    EXPECT_EQ(draw(rows, {0.625F, 0, 0.124F, 0.125F, 0.624F, almost_one}),
              rows.select_rows(std::vector<Index>{4, 1, 1, 3, 3, 6}));
  }
}

TEST_F(Drawing, FindsEachRowAtTheMiddleOfItsShare) {
  for (const auto& [count, length] : {std::pair{1, 1}, {31, 33}, {40, 70}, {1031, 5}}) {
    const Matrix<float> rows = random_matrix(count, length, random);
    const double total = squared_norm(rows.values());
    std::vector<float> points;
    double end = 0;
    for (Index i = 0; i < count; ++i) {
      const double share = squared_norm(rows.row(i)) / total;
      points.push_back(static_cast<float>(end + share / 2));
      end += share;
    }
    EXPECT_EQ(draw(rows, points), rows) << count;
  }
}

// In float32, the sum would stop growing after the first row.
TEST_F(Drawing, KeepsSmallRowsAfterALargeOne) {
  Matrix<float> rows(601, 2);
  for (Index i = 0; i < rows.rows(); ++i) rows(i, i < 300 ? 0 : 1) = i == 0 ? 8192 : 1;
  EXPECT_EQ(draw(rows, {1 - 450 * 0x1p-26F, 1 - 150 * 0x1p-26F}),
            Matrix<float>(2, 2, {1, 0, 0, 1}));
}

TEST_F(Drawing, AcceptsZeroRowsAndNoPointsButNeedsARow) {
  EXPECT_EQ(draw({3, 2}, {0, almost_one}), Matrix<float>(2, 2));
  EXPECT_EQ(draw({3, 2}, {}), Matrix<float>(0, 2));
  EXPECT_EQ(draw({3, 0}, {0.5F}), Matrix<float>(1, 0));
  EXPECT_THROW(draw({0, 2}, {0.5F}), std::invalid_argument);
}

}  // namespace taskdict
