#include <numbers>

#include "contract/fixture.hpp"

namespace taskdict {

using Pool = BackendTest;

TEST_F(Pool, AndItsAdjointMatchPlainLoopsOnUnevenSegments) {
  const Matrix<Index> offsets(6, 1, {0, 1, 1, 598, 633, 633});
  const Matrix<float> weights = random_matrix(633, 1, random);
  const DeviceMatrix<Index> device_offsets(*backend, offsets);
  const auto device_weights = upload(weights);
  const Segments segments{device_offsets.data(), device_weights.data(), 5};

  for (const Index atoms : {1, 32, 43}) {
    for (const Activation activation : {Activation::identity, Activation::atan}) {
      const Matrix<float> codes = random_matrix(633, atoms, random);
      const Matrix<float> sum_slopes = random_matrix(5, atoms, random);
      Matrix<double> sums(5, atoms);
      Matrix<double> code_slopes(633, atoms);
      for (Index s = 0; s < 5; ++s) {
        for (Index i = offsets(s, 0); i < offsets(s + 1, 0); ++i) {
          for (Index j = 0; j < atoms; ++j) {
            const double z = codes(i, j);
            const bool plain = activation == Activation::identity;
            sums(s, j) += weights(i, 0) * (plain ? z : 2 / std::numbers::pi * std::atan(z));
            code_slopes(i, j) =
                weights(i, 0) * sum_slopes(s, j) * (plain ? 1 : 2 / std::numbers::pi / (1 + z * z));
          }
        }
      }

      const auto device_codes = upload(codes);
      const auto device_slopes = upload(sum_slopes);
      auto pooled = poisoned(5, atoms);
      auto unpooled = poisoned(633, atoms);
      backend->pool(device_codes.view(), segments, activation, pooled.view());
      backend->pool_adjoint(device_codes.view(), segments, activation, device_slopes.view(),
                            unpooled.view());
      EXPECT_LT(relative_error(pooled.download(), sums), 1e-5) << atoms;
      EXPECT_LT(relative_error(unpooled.download(), code_slopes), 1e-5) << atoms;
    }
  }
}

}  // namespace taskdict
