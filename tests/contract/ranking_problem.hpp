#pragma once

#include <bit>

#include "backend/code_search.hpp"
#include "support/support.hpp"

namespace taskdict {

/// Random codes, with queries of both kinds.
struct RankingProblem {
  /// Sparse codes and small weights tie often.
  RankingProblem(Index asked, Index rows, Index bytes, double density, int largest_weight,
                 Random& random)
      : queries(asked, bytes), codes(rows, bytes), weights(asked, 8 * bytes + 1), scales(rows) {
    for (auto* bits : {&queries, &codes}) {
      for (Index k = 0; k < 8 * bits->size(); ++k)
        bits->data()[k / 8] |= (random.uniform() < density ? 1 : 0) << k % 8;
    }
    for (int& weight : weights.values())
      weight = static_cast<int>(random.below(2 * Index{largest_weight} + 1)) - largest_weight;
    for (float& scale : scales)
      scale = static_cast<float>(largest_weight > 9 ? random.uniform(0.8, 1.3) : random.below(3));
  }

  float distance(bool is_weighted, Index q, Index i) const {
    int sum = is_weighted ? weights.row(q).back() : 0;
    for (Index j = 0; j < codes.cols(); ++j) {
      if (!is_weighted) sum += std::popcount<unsigned>(queries(q, j) ^ codes(i, j));
      for (int k = 0; is_weighted && k < 8; ++k)
        sum += (codes(i, j) >> k & 1) * weights(q, 8 * j + k);
    }
    return static_cast<float>(sum) * (is_weighted ? scales[i] : 1);
  }

  /// Whether both searches agree with brute force.
  bool is_solved_by(Backend& backend, Index count, Index block_bytes = searched_bytes) const {
    return agrees(nearest_codes(backend, queries, codes, count, block_bytes), false, count) &&
           agrees(nearest_codes(backend, {weights, scales.data()}, codes, count, block_bytes), true,
                  count);
  }

  bool agrees(const Neighbours<float>& found, bool is_weighted, Index count) const {
    Matrix<Index> rows(queries.rows(), std::min(count, codes.rows()));
    Matrix<float> distances(rows.rows(), rows.cols());
    for (Index q = 0; q < queries.rows(); ++q) {
      std::vector<std::pair<float, Index>> all(codes.rows());
      for (Index i = 0; i < codes.rows(); ++i) all[i] = {distance(is_weighted, q, i), i};
      std::partial_sort(all.begin(), all.begin() + rows.cols(), all.end());
      for (Index j = 0; j < rows.cols(); ++j) std::tie(distances(q, j), rows(q, j)) = all[j];
    }
    return found.rows == rows && found.distances == distances;
  }

  Matrix<std::uint8_t> queries;
  Matrix<std::uint8_t> codes;
  Matrix<int> weights;
  std::vector<float> scales;
};

}  // namespace taskdict
