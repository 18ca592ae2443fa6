#include "learn/attributes/relatedness/neighbours.hpp"

#include "io/dataset/fixture.hpp"
#include "linalg/vectors.hpp"

namespace taskdict {
namespace {

Matrix<Index> neighbours_by_sorting(const Matrix<float>& features, Index count) {
  Matrix<Index> nearest(features.rows(), std::min(count, features.rows() - 1));
  for (Index i = 0; i < features.rows(); ++i) {
    std::vector<std::pair<double, Index>> others;
    for (Index j = 0; j < features.rows(); ++j) {
      if (j != i) others.emplace_back(squared_distance(features.row(i), features.row(j)), j);
    }
    std::partial_sort(others.begin(), others.begin() + nearest.cols(), others.end());
    for (Index k = 0; k < nearest.cols(); ++k) nearest(i, k) = others[k].second;
  }
  return nearest;
}

RC_GTEST_PROP(Neighbours, GiveTiesToTheEarlierSample, (std::uint64_t seed)) {
  Random random(seed);
  Matrix<float> features(1 + random.below(40), 1 + random.below(4));
  for (float& value : features.values()) value = 0.1F * static_cast<float>(random.below(3));
  const Index count = 1 + random.below(12);
  RC_ASSERT(nearest_neighbours(features, count) == neighbours_by_sorting(features, count));
}

// Within these clusters, float32 products cannot tell one distance from another.
TEST(Neighbours, AreExactAcrossBlocksInTightDistantClusters) {
  Random random(1);
  Matrix<float> features = random_matrix(1100, 9, random);
  for (Index i = 0; i < features.rows(); ++i) features(i, i % 3) += 1e4F;
  EXPECT_EQ(nearest_neighbours(features, 5), neighbours_by_sorting(features, 5));
}

}  // namespace
}  // namespace taskdict
