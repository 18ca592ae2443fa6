#include "baselines/hash.hpp"

#include <cmath>

#include "core/parallel.hpp"
#include "linalg/algebra.hpp"

namespace taskdict {

Bits hash_samples(const Hash& hash, const Matrix<float>& samples) {
  Matrix<float> outputs = product_of(samples, hash.directions, {.b = Transpose::yes});
  parallel_for(outputs.rows(), [&](Index i) {
    for (Index k = 0; k < std::ssize(hash.waves); ++k) {
      const auto [phase, level] = hash.waves[k];
      outputs(i, k) = static_cast<float>(std::cos(outputs(i, k) + phase) + level);
    }
  });
  return positive_entries(outputs);
}

Matrix<float> normal_matrix(Index rows, Index cols, double deviation, Random& random) {
  Matrix<float> matrix(rows, cols);
  for (float& entry : matrix.values()) entry = static_cast<float>(deviation * random.normal());
  return matrix;
}

std::vector<Index> some_of(Index count, Index most, Random random) {
  std::vector<Index> chosen = numbers_between(0, count);
  random.shuffle(chosen);
  chosen.resize(std::min(count, most));
  std::ranges::sort(chosen);
  return chosen;
}

}  // namespace taskdict
