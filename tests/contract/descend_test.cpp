#include "contract/fixture.hpp"
#include "linalg/vectors.hpp"

namespace taskdict {

using Descend = BackendTest;

TEST_F(Descend, IgnoresTheRadialSlopeAndReturnsToTheSphere) {
  auto dictionary = upload({1, 2, {1, 0}});
  const auto gradient = upload({1, 2, {100, -1.5}});
  backend->descend(gradient.view(), 0.5, nullptr, dictionary.view());
  EXPECT_LT(relative_error(dictionary.download(), Matrix<double>(1, 2, {0.8, 0.6})), 1e-6);
}

TEST_F(Descend, FollowsAdamOverSeveralSteps) {
  constexpr Index atoms = 35;
  constexpr Index dimension = 43;
  auto dictionary = upload(random_unit_rows(atoms, dimension, random));
  auto device_mean = poisoned(atoms, dimension);
  auto device_square = poisoned(atoms, dimension);
  Matrix<double> expected = dictionary.download().cast<double>();
  Matrix<double> mean(atoms, dimension);
  Matrix<double> square(atoms, dimension);

  for (Index t = 1; t <= 3; ++t) {
    const Matrix<float> gradient = random_matrix(atoms, dimension, random);
    for (Index k = 0; k < atoms; ++k) {
      double radial = 0;
      for (Index j = 0; j < dimension; ++j) radial += gradient(k, j) * expected(k, j);
      for (Index j = 0; j < dimension; ++j) {
        const double g = gradient(k, j) - radial * expected(k, j);
        mean(k, j) = 0.9 * mean(k, j) + 0.1 * g;
        square(k, j) = 0.999 * square(k, j) + 0.001 * g * g;
        expected(k, j) -= 0.1 * mean(k, j) / (1 - std::pow(0.9, t)) /
                          (std::sqrt(square(k, j) / (1 - std::pow(0.999, t))) + 1e-8);
      }
      scale_to_unit_norm(expected.row(k));
    }
    const auto device_gradient = upload(gradient);
    const AdamState adam{device_mean.view(), device_square.view(), t};
    backend->descend(device_gradient.view(), 0.1F, &adam, dictionary.view());
    EXPECT_LT(relative_error(dictionary.download(), expected), 1e-4) << t;
  }
}

}  // namespace taskdict
