// The baselines that see no labels.
#include <rapidcheck.h>

#include <numbers>

#include "baselines/hashing.hpp"
#include "baselines/samples.hpp"

namespace taskdict {
namespace {

using std::numbers::pi;

double share_that_differs(const Hash& hash, const Matrix<float>& pair) {
  const Bits codes = hash_samples(hash, pair);
  double count = 0;
  for (Index k = 0; k < codes.cols(); ++k) count += codes(0, k) != codes(1, k) ? 1 : 0;
  return count / codes.cols();
}

double quantisation_loss(const Hash& hash, const Matrix<float>& samples) {
  const Matrix<float> outputs = product_of(samples, hash.directions, {.b = Transpose::yes});
  double loss = 0;
  for (const float output : outputs.values()) loss += std::pow(std::abs(output) - 1.0, 2);
  return loss;
}

}  // namespace

TEST(Lsh, SeparatesTwoSamplesInProportionToTheirAngle) {
  const Hash hash = random_hyperplanes(2, 40'000, Random(1));
  for (const float angle : {0.2F, 1.0F, 2.5F}) {
    const Matrix<float> pair(2, 2, {3, 0, std::cos(angle), std::sin(angle)});
    EXPECT_NEAR(share_that_differs(hash, pair), angle / pi, 0.01);
  }
}

// For the kernel K, the chance is (8/π²) Σ (1 − K(mx − mx′)) / (4m² − 1) over m = 1, 2 …
TEST(Sklsh, SeparatesTwoSamplesAsTheKernelPredicts) {
  constexpr double gamma = 2;
  const Hash hash = random_waves(2, 40'000, gamma, Random(1));
  for (const float distance : {0.1F, 0.6F, 3.0F}) {
    double chance = 0;
    for (int m = 1; m < 2000; ++m) {
      const double kernel = std::exp(-gamma * std::pow(m * distance, 2) / 2);
      chance += 8 / (pi * pi) * (1 - kernel) / (4.0 * m * m - 1);
    }
    EXPECT_NEAR(share_that_differs(hash, {2, 2, {5, 1, 5, 1 + distance}}), chance, 0.01);
  }
}

// On a box of 3.5 by 1, the slowest modes have 1, 2 and 3 half waves along it, and then 1 across.
TEST(SpectralHashing, CutsABoxByItsSlowestModes) {
  Matrix<float> grid(36 * 12, 2);
  for (Index i = 0; i < grid.rows(); ++i) {
    grid(i, 0) = static_cast<float>(i % 12) / 11 - 0.5F;
    const Index line = i / 12;
    grid(i, 1) = static_cast<float>(line) / 10 - 1.75F;
  }
  const Components components = principal_components(grid, 2);
  const Bits codes = hash_samples(spectral_hash(grid, components, 4), grid);
  for (Index i = 0; i < grid.rows(); ++i) {
    const double along = grid(i, 1) * components.directions(0, 1) / 3.5 + 0.5;
    const double across = grid(i, 0) * components.directions(1, 0) + 0.5;
    for (Index k = 0; k < 3; ++k) EXPECT_EQ(codes(i, k), std::cos((k + 1) * pi * along) > 0);
    EXPECT_EQ(codes(i, 3), across < 0.5);
  }
}

TEST(Itq, FindsTheCornersOfATurnedSquare) {
  Matrix<float> corners(4, 2);
  for (Index i = 0; i < 4; ++i) {
    corners(i, 0) = static_cast<float>(std::numbers::sqrt2 * std::cos(0.3 + i * pi / 2));
    corners(i, 1) = static_cast<float>(std::numbers::sqrt2 * std::sin(0.3 + i * pi / 2));
  }
  EXPECT_LT(quantisation_loss(quantise(corners, identity_matrix(2), 2, Random(1)), corners), 1e-9);
}

TEST(Itq, KeepsDistancesAndNeverRaisesItsLossEvenWithMoreBitsThanDimensions) {
  EXPECT_TRUE(rc::check([] {
    Random random(*rc::gen::arbitrary<std::uint64_t>());
    const Index dimension = 1 + random.below(6);
    const Index bits = dimension + random.below(6);
    const Matrix<float> samples = random_matrix(60, dimension, random);
    double before = std::numeric_limits<double>::infinity();
    for (const Index iterations : {0, 1, 2, 10}) {
      const Hash hash = quantise(samples, identity_matrix(dimension), bits, random, iterations);
      RC_ASSERT(hash.directions.rows() == bits);
      RC_ASSERT(relative_error(product_of(hash.directions, hash.directions, {.a = Transpose::yes}),
                               identity_matrix(dimension)) < 1e-5);
      const double loss = quantisation_loss(hash, samples);
      RC_ASSERT(loss <= before * (1 + 1e-5));
      before = loss;
    }
  }));
}

}  // namespace taskdict
