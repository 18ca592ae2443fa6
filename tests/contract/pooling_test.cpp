#include <numbers>

#include "contract/fixture.hpp"

namespace taskdict {

using Pool = BackendTest;

TEST_F(Pool, MatchesPlainLoopsOnUnevenSegments) {
  const Matrix<Index> offsets(6, 1, {0, 1, 1, 598, 633, 633});
  const Matrix<float> weights = random_matrix(633, 1, random);
  const DeviceMatrix<Index> device_offsets(*backend, offsets);
  const auto device_weights = upload(weights);
  const Segments segments{device_offsets.data(), device_weights.data(), 5};

  for (const Index atoms : {1, 32, 43}) {
    for (const Activation activation : {Activation::identity, Activation::atan}) {
      const Matrix<float> codes = random_matrix(633, atoms, random);
      Matrix<double> sums(5, atoms);
      for (Index s = 0; s < 5; ++s) {
        for (Index i = offsets(s, 0); i < offsets(s + 1, 0); ++i) {
          for (Index j = 0; j < atoms; ++j) {
            const double z = codes(i, j);
            const bool plain = activation == Activation::identity;
            sums(s, j) += weights(i, 0) * (plain ? z : 2 / std::numbers::pi * std::atan(z));
          }
        }
      }

      const auto device_codes = upload(codes);
      auto pooled = poisoned(5, atoms);
      backend->pool(device_codes.view(), segments, activation, pooled.view());
      EXPECT_LT(relative_error(pooled.download(), sums), 1e-5) << atoms;
    }
  }
}

}  // namespace taskdict
