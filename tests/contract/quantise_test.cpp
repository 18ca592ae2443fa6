#include "contract/fixture.hpp"
#include "linalg/vectors.hpp"

namespace taskdict {

class Quantise : public BackendTest {
 protected:
  Matrix<float> quantise(const Matrix<float>& signals, const Matrix<float>& centres, float sigma) {
    const auto device_signals = upload(signals);
    const auto device_centres = upload(centres);
    auto codes = poisoned(signals.rows(), centres.rows());
    backend->quantise(device_signals.view(), device_centres.view(), sigma, codes.view());
    return codes.download();
  }
};

TEST_F(Quantise, TakesTheFirstOfEquallyNearCentres) {
  EXPECT_EQ(quantise({2, 1, {1, 9}}, {3, 1, {4, 0, 2}}, 0),
            Matrix<float>(2, 3, {0, 1, 0, 1, 0, 0}));
}

TEST_F(Quantise, MatchesBruteForce) {
  const Matrix<float> signals = random_matrix(131, 7, random);
  for (const Index count : {1, 32, 75}) {
    const Matrix<float> centres = random_matrix(count, 7, random);
    Matrix<float> hard(signals.rows(), count);
    Matrix<double> soft(signals.rows(), count);
    for (Index i = 0; i < signals.rows(); ++i) {
      double total = 0;
      for (Index k = 0; k < count; ++k) {
        total += soft(i, k) = std::exp(-squared_distance(signals.row(i), centres.row(k)) / 8);
      }
      for (double& share : soft.row(i)) share /= total;
      hard(i, std::ranges::max_element(soft.row(i)) - soft.row(i).begin()) = 1;
    }
    EXPECT_EQ(quantise(signals, centres, 0), hard);
    EXPECT_LT(relative_error(quantise(signals, centres, 2), soft), 1e-5);
    EXPECT_LT(relative_error(quantise(signals, centres, 1e-4F), hard), 1e-5);
  }
}

}  // namespace taskdict
