// The measures of one ranking, each as its exact mean over all orders of the samples that tie.
#pragma once

#include <span>
#include <vector>

#include "search/retrieval.hpp"

namespace taskdict {

/// Samples at one distance from the query, and how many of them are relevant.
struct Tie {
  Index size = 0;
  Index hits = 0;
};

/// Sums over ranks 1 … r, with which a tie of any size is scored in a few operations.
struct RankSums {
  explicit RankSums(Index ranks);

  std::vector<double> reciprocals;
  std::vector<double> discounts;
};

// In all of these the ties are the whole ranking, nearest first, and hold at least one hit.

RankingScores score_ties(std::span<const Tie> ties, const RankSums& sums);

/// The precision at the first rank whose recall is at least l / `levels`, for l = 1 … `levels`.
std::vector<double> precisions_by_recall(std::span<const Tie> ties, Index levels);

/// The precision in the top N, for those of the ascending `depths` that the ranking reaches.
std::vector<double> precisions_by_depth(std::span<const Tie> ties, std::span<const Index> depths);

}  // namespace taskdict
