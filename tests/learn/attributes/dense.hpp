// Relatedness by its definition, from a whole N × N matrix.
#pragma once

#include "io/dataset/fixture.hpp"
#include "learn/attributes/relatedness/relatedness.hpp"

namespace taskdict {

using Weight = std::function<double(Index, Index)>;

inline Bits random_bits(Index rows, Index cols, Random& random) {
  return positive_entries(random_matrix(rows, cols, random));
}

inline double dense_disagreement(const Matrix<double>& s, const Bits& codes, Index k) {
  double sum = 0;
  for (Index i = 0; i < s.rows(); ++i) {
    for (Index j = 0; j < s.rows(); ++j) sum += codes(i, k) != codes(j, k) ? s(i, j) : 0;
  }
  return sum;
}

/// Flips each bit of a range of samples, and compares the change with its flip cost.
inline void expect_exact_flip_costs(const Relatedness& relatedness, const Matrix<double>& s,
                                    Bits codes, Index first, Index count) {
  constexpr double weight = 0.3;
  const RelatednessCosts flip_costs = relatedness.flip_costs(codes, first, count, weight);
  ASSERT_EQ(std::ssize(flip_costs.groups), count);
  ASSERT_EQ(std::ssize(flip_costs.own), flip_costs.costs.rows());
  ASSERT_LE(flip_costs.costs.rows(), count);
  for (Index k = 0; k < codes.cols(); ++k) {
    const double before = dense_disagreement(s, codes, k);
    for (Index i = first; i < first + count; ++i) {
      const bool was_set = codes(i, k);
      const int group = flip_costs.groups[i - first];
      const double price = flip_costs.costs(group, k) + (was_set ? 1 : -1) * flip_costs.own[group];
      codes.set(i, k, !was_set);
      const double change = weight * (dense_disagreement(s, codes, k) - before);
      codes.set(i, k, was_set);
      ASSERT_NEAR(was_set ? -price : price, change, 1e-4) << "sample " << i << ", bit " << k;
    }
  }
}

inline void expect_as_dense(const Relatedness& relatedness, Index samples, const Weight& weight) {
  Matrix<double> s(samples, samples);
  double sum = 0;
  for (Index i = 0; i < samples; ++i) {
    for (Index j = 0; j < samples; ++j) sum += s(i, j) = i == j ? 0 : weight(i, j);
  }
  EXPECT_NEAR(relatedness.mean_row_sum() * static_cast<double>(samples), sum, 1e-12 * sum);

  Random random(samples);
  const Bits codes = random_bits(samples, 70, random);
  const std::vector<double> disagreement = relatedness.disagreement(codes);
  ASSERT_EQ(std::ssize(disagreement), codes.cols());
  for (Index k = 0; k < codes.cols(); ++k) {
    EXPECT_NEAR(disagreement[k], dense_disagreement(s, codes, k), 1e-12 * sum);
  }
  expect_exact_flip_costs(relatedness, s, codes, 0, samples / 3);
  expect_exact_flip_costs(relatedness, s, codes, samples / 3, samples - samples / 3);
  EXPECT_EQ(relatedness.flip_costs(Bits(samples, 0), 0, samples, 1).costs.size(), 0);
}

}  // namespace taskdict
