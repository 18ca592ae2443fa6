#include "evaluation/retrieval.hpp"

#include <cmath>
#include <numeric>

#include "core/parallel.hpp"
#include "core/vectors.hpp"
#include "evaluation/classes.hpp"

namespace taskdict {
namespace {

constexpr Index e_measure_depth = 32;

double distance(std::span<const double> a, std::span<const double> b, Metric metric) {
  if (metric == Metric::l1) return l1_distance(a, b);
  if (metric == Metric::l2) return std::sqrt(squared_distance(a, b));
  return std::inner_product(a.begin(), a.end(), b.begin(), Index{0}, std::plus(),
                            std::not_equal_to());
}

double discount(Index rank) {
  return 1 / std::log2(std::max<Index>(rank, 2));
}

// In a tie of n samples of which r are relevant, each place is relevant with probability r / n; and
// given that, each earlier place of the tie is with probability (r − 1) / (n − 1).
RetrievalScores score_ranking(std::span<const Match> ranking, std::span<const int> labels,
                              int label, Index relevant) {
  const Index depth = std::min(e_measure_depth, std::ssize(ranking));
  RetrievalScores scores;
  Index found = 0;
  for (Index first = 0, end = 0; found < relevant; first = end) {
    Index hits = 0;
    for (; end < std::ssize(ranking) && ranking[end].distance == ranking[first].distance; ++end) {
      hits += labels[ranking[end].sample] == label ? 1 : 0;
    }
    const double chance = static_cast<double>(hits) / (end - first);
    const double chance_of_another = (hits - 1.0) / std::max<Index>(end - first - 1, 1);
    for (Index rank = first + 1; hits > 0 && rank <= end; ++rank) {
      if (rank == 1) scores.nn = chance;
      if (rank <= relevant) scores.first_tier += chance / relevant;
      if (rank <= 2 * relevant) scores.second_tier += chance / relevant;
      if (rank <= depth) scores.e_measure += 2 * chance / (depth + relevant);
      scores.dcg += chance * discount(rank);
      const double found_by_rank = found + 1 + (rank - first - 1) * chance_of_another;
      scores.map += chance * found_by_rank / rank / relevant;
    }
    found += hits;
  }
  double best_dcg = 0;
  for (Index rank = 1; rank <= relevant; ++rank) best_dcg += discount(rank);
  scores.dcg /= best_dcg;
  return scores;
}

}  // namespace

std::vector<Match> rank_others(const Matrix<double>& vectors, Index query, Metric metric) {
  std::vector<Match> ranking;
  ranking.reserve(vectors.rows());
  for (Index i = 0; i < vectors.rows(); ++i) {
    if (i != query) ranking.push_back({i, distance(vectors.row(query), vectors.row(i), metric)});
  }
  std::ranges::sort(ranking, {},
                    [](Match match) { return std::pair(match.distance, match.sample); });
  return ranking;
}

Retrieval leave_one_out(const Matrix<double>& vectors, std::span<const int> labels, Metric metric) {
  const std::vector<std::vector<Index>> members = members_by_class(labels);
  std::vector<Index> queries;
  for (Index i = 0; i < vectors.rows(); ++i) {
    if (members[labels[i]].size() > 1) queries.push_back(i);
  }
  std::vector<RetrievalScores> each(queries.size());
  parallel_for(std::ssize(queries), [&](Index i) {
    const int label = labels[queries[i]];
    each[i] = score_ranking(rank_others(vectors, queries[i], metric), labels, label,
                            std::ssize(members[label]) - 1);
  });

  Retrieval result{{}, std::ssize(queries)};
  for (const auto& [name, measure] : retrieval_measures) {
    for (const RetrievalScores& scores : each) result.scores.*measure += scores.*measure;
    // Rounding can carry a perfect score just past 1.
    result.scores.*measure =
        std::min(1.0, result.scores.*measure / std::max<Index>(result.queries, 1));
  }
  return result;
}

}  // namespace taskdict
