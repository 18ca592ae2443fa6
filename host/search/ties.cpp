#include "search/ties.hpp"

#include <cmath>

namespace taskdict {
namespace {

constexpr Index e_measure_depth = 32;

Tie merged(std::span<const Tie> ties) {
  Tie all;
  for (const Tie tie : ties) all = {all.size + tie.size, all.hits + tie.hits};
  return all;
}

// The mean of 1 / rank for hit j of a tie that follows `before` ranks. With r hits among n samples,
// it takes place p with a chance in proportion to C(p − 1, j − 1) · C(n − p, r − j). The sum runs
// outwards from the mean place, where nothing underflows, until the chances vanish.
double mean_reciprocal_rank(Tie tie, Index j, Index before) {
  constexpr double negligible = 1e-17;
  const Index last = tie.size - tie.hits + j;
  const auto rise = [&](double p) { return p / (p - j + 1) * (last - p) / (tie.size - p); };
  const Index centre = std::clamp(j * (tie.size + 1) / (tie.hits + 1), j, last);
  double total = 1;
  double sum = 1.0 / (before + centre);
  double chance = 1;
  for (Index p = centre + 1; p <= last && chance > negligible; ++p) {
    chance *= rise(p - 1);
    total += chance;
    sum += chance / (before + p);
  }
  chance = 1;
  for (Index p = centre - 1; p >= j && chance > negligible; --p) {
    chance /= rise(p);
    total += chance;
    sum += chance / (before + p);
  }
  return sum / total;
}

}  // namespace

RankSums::RankSums(Index ranks) : reciprocals(ranks + 1), discounts(ranks + 1) {
  for (Index rank = 1; rank <= ranks; ++rank) {
    reciprocals[rank] = reciprocals[rank - 1] + 1.0 / rank;
    discounts[rank] = discounts[rank - 1] + 1 / std::log2(std::max<Index>(rank, 2));
  }
}

// In a tie of n samples of which r are relevant, each place is relevant with probability r / n; and
// given that, each earlier place of the tie is with probability (r − 1) / (n − 1).
RankingScores score_ties(std::span<const Tie> ties, const RankSums& sums) {
  const auto [ranks, relevant] = merged(ties);
  const Index depth = std::min(e_measure_depth, ranks);
  RankingScores scores;
  Index found = 0;
  Index end = 0;
  for (const Tie tie : ties) {
    const Index first = std::exchange(end, end + tie.size);
    if (tie.hits == 0) continue;
    const double chance = static_cast<double>(tie.hits) / tie.size;
    const double chance_of_another = (tie.hits - 1.0) / std::max<Index>(tie.size - 1, 1);
    const auto hits_in_top = [&](Index top) {
      return chance * (std::clamp(top, first, end) - first);
    };
    scores.nn += hits_in_top(1);
    scores.first_tier += hits_in_top(relevant) / relevant;
    scores.second_tier += hits_in_top(2 * relevant) / relevant;
    scores.e_measure += 2 * hits_in_top(depth) / (depth + relevant);
    scores.dcg += chance * (sums.discounts[end] - sums.discounts[first]) / sums.discounts[relevant];
    // Σ (found + 1 + (rank − first − 1) · chance_of_another) / rank, over the ranks of the tie.
    const double reciprocals = sums.reciprocals[end] - sums.reciprocals[first];
    const double precisions =
        (found + 1) * reciprocals + chance_of_another * (tie.size - (first + 1) * reciprocals);
    scores.map += chance * precisions / relevant;
    found += tie.hits;
  }
  return scores;
}

std::vector<double> precisions_by_recall(std::span<const Tie> ties, Index levels) {
  const Index relevant = merged(ties).hits;
  std::vector<double> precisions;
  Tie passed;
  for (Index level = 1; level <= levels; ++level) {
    const Index wanted = (level * relevant + levels - 1) / levels;
    for (; passed.hits + ties[0].hits < wanted; ties = ties.subspan(1)) {
      passed = {passed.size + ties[0].size, passed.hits + ties[0].hits};
    }
    precisions.push_back(wanted * mean_reciprocal_rank(ties[0], wanted - passed.hits, passed.size));
  }
  return precisions;
}

std::vector<double> precisions_by_depth(std::span<const Tie> ties, std::span<const Index> depths) {
  std::vector<double> precisions;
  Tie passed;
  for (const Tie tie : ties) {
    for (; !depths.empty() && depths[0] <= passed.size + tie.size; depths = depths.subspan(1)) {
      const double share = static_cast<double>(depths[0] - passed.size) / tie.size;
      precisions.push_back((passed.hits + share * tie.hits) / depths[0]);
    }
    passed = {passed.size + tie.size, passed.hits + tie.hits};
  }
  return precisions;
}

}  // namespace taskdict
