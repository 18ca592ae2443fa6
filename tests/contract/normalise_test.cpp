#include "contract/fixture.hpp"
#include "linalg/vectors.hpp"

namespace taskdict {

class Normalise : public BackendTest {
 protected:
  struct Result {
    Matrix<float> rows;
    Matrix<float> norms;
    Matrix<float> slopes;
  };

  Result there_and_back(const Matrix<float>& host_rows, const Matrix<float>& host_slopes) {
    auto rows = upload(host_rows);
    auto slopes = upload(host_slopes);
    auto norms = poisoned(rows.rows(), 1);
    backend->normalise(rows.view(), norms.view());
    backend->normalise_adjoint(rows.view(), norms.view(), slopes.view());
    return {rows.download(), norms.download(), slopes.download()};
  }
};

TEST_F(Normalise, MatchesItsDefinitionAndFiniteDifferencesAtAwkwardSizes) {
  for (const Index length : {2, 16, 31, 33, 70}) {
    const Matrix<float> rows = random_matrix(11, length, random);
    const Matrix<float> slopes = random_matrix(11, length, random);
    const auto scaled = [](Matrix<double> matrix) {
      for (Index i = 0; i < matrix.rows(); ++i) scale_to_unit_norm(matrix.row(i));
      return matrix;
    };
    Matrix<double> norms(11, 1);
    for (Index i = 0; i < 11; ++i) norms(i, 0) = std::sqrt(squared_norm(rows.row(i)));
    const Matrix<double> differences =
        central_differences(rows.cast<double>(), 1e-6, [&](const Matrix<double>& point) {
          return std::inner_product(slopes.data(), slopes.data() + slopes.size(),
                                    scaled(point).data(), 0.0);
        });

    const Result result = there_and_back(rows, slopes);
    EXPECT_LT(relative_error(result.rows, scaled(rows.cast<double>())), 1e-7) << length;
    EXPECT_LT(relative_error(result.norms, norms), 1e-7) << length;
    EXPECT_LT(relative_error(result.slopes, differences), 1e-6) << length;
  }
}

TEST_F(Normalise, TakesZerosAndRowsWhoseSquaresLeaveFloat32) {
  constexpr float tiny = 0x1p-100F;
  constexpr float huge = 0x1p100F;
  const Result result =
      there_and_back({3, 2, {0, 0, -tiny, 0, huge, 0}}, {3, 2, {1, 1, 1, 1, 1, 1}});
  EXPECT_EQ(result.rows, Matrix<float>(3, 2, {0, 0, -1, 0, 1, 0}));
  EXPECT_EQ(result.norms, Matrix<float>(3, 1, {0, tiny, huge}));
  EXPECT_EQ(result.slopes, Matrix<float>(3, 2, {0, 0, 0, huge, 0, tiny}));
}

TEST_F(Normalise, TakesEmptyMatricesAndRefusesShapesThatDoNotFit) {
  EXPECT_EQ(there_and_back({0, 3}, {0, 3}).norms, Matrix<float>(0, 1));
  EXPECT_EQ(there_and_back({2, 0}, {2, 0}).norms, Matrix<float>(2, 1));
  EXPECT_THROW(there_and_back({2, 3}, {2, 4}), std::invalid_argument);
  EXPECT_THROW(backend->normalise(upload({2, 3}).view(), upload({3, 1}).view()),
               std::invalid_argument);
}

}  // namespace taskdict
