#include "evaluation/retrieval.hpp"

#include <cmath>
#include <map>
#include <numeric>
#include <optional>

#include "core/parallel.hpp"
#include "core/vectors.hpp"

namespace taskdict {
namespace {

constexpr Index e_measure_depth = 32;

double distance(std::span<const double> a, std::span<const double> b, Metric metric) {
  if (metric == Metric::l1) return l1_distance(a, b);
  if (metric == Metric::l2) return std::sqrt(squared_distance(a, b));
  return std::inner_product(a.begin(), a.end(), b.begin(), Index{0}, std::plus(),
                            std::not_equal_to());
}

// Samples at one distance from the query, and how many of them are relevant.
struct Tie {
  Index size = 0;
  Index hits = 0;
};

// Sums over ranks 1 … r, with which a tie of any size is scored in a few operations.
struct RankSums {
  explicit RankSums(Index ranks) : reciprocals(ranks + 1), discounts(ranks + 1) {
    for (Index rank = 1; rank <= ranks; ++rank) {
      reciprocals[rank] = reciprocals[rank - 1] + 1.0 / rank;
      discounts[rank] = discounts[rank - 1] + 1 / std::log2(std::max<Index>(rank, 2));
    }
  }

  std::vector<double> reciprocals;
  std::vector<double> discounts;
};

// In a tie of n samples of which r are relevant, each place is relevant with probability r / n; and
// given that, each earlier place of the tie is with probability (r − 1) / (n − 1).
std::optional<RetrievalScores> score_ties(std::span<const Tie> ties, const RankSums& sums) {
  Index relevant = 0;
  for (const Tie tie : ties) relevant += tie.hits;
  if (relevant == 0) return std::nullopt;

  const Index depth = std::min(e_measure_depth, std::ssize(sums.discounts) - 1);
  RetrievalScores scores;
  Index found = 0;
  Index end = 0;
  for (const Tie tie : ties) {
    const Index first = std::exchange(end, end + tie.size);
    if (tie.hits == 0) continue;
    const double chance = static_cast<double>(tie.hits) / tie.size;
    const double chance_of_another = (tie.hits - 1.0) / std::max<Index>(tie.size - 1, 1);
    const auto hits_in_top = [&](Index ranks) {
      return chance * (std::clamp(ranks, first, end) - first);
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

// `ties_of(query)` holds all `ranks` samples, nearest first.
template <class TiesOf>
Retrieval mean_scores(Index queries, Index ranks, const TiesOf& ties_of) {
  const RankSums sums(std::max<Index>(ranks, 0));
  std::vector<std::optional<RetrievalScores>> each(queries);
  parallel_for(queries, [&](Index query) { each[query] = score_ties(ties_of(query), sums); });
  std::erase(each, std::nullopt);

  Retrieval result{{}, std::ssize(each)};
  for (const auto& [name, measure] : retrieval_measures) {
    for (const auto& scores : each) result.scores.*measure += *scores.*measure;
    // Rounding can carry a perfect score just past 1.
    result.scores.*measure =
        std::min(1.0, result.scores.*measure / std::max<Index>(result.queries, 1));
  }
  return result;
}

// The samples that have each label, so that a query costs nothing for the labels that it lacks.
class LabelIndex {
 public:
  explicit LabelIndex(const Targets& targets) : samples_(std::ssize(targets.labels)) {
    for (Index i = 0; i < samples_; ++i) {
      for (const int label : targets.labels[i]) members_[label].push_back(i);
    }
  }

  // How many of these labels each sample has.
  std::vector<int> shared_with(std::span<const int> labels) const {
    std::vector<int> counts(samples_);
    for (const int label : labels) {
      if (!members_.contains(label)) continue;
      for (const Index i : members_.at(label)) ++counts[i];
    }
    return counts;
  }

 private:
  Index samples_;
  std::map<int, std::vector<Index>> members_;
};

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
  Targets targets;
  for (const int label : labels) targets.labels.push_back({label});
  return leave_one_out(vectors, targets, metric, 1);
}

Retrieval leave_one_out(const Matrix<double>& vectors, const Targets& targets, Metric metric,
                        Index shared_labels) {
  const LabelIndex index(targets);
  return mean_scores(vectors.rows(), vectors.rows() - 1, [&](Index query) {
    const std::vector<int> shared = index.shared_with(targets.labels[query]);
    const std::vector<Match> ranking = rank_others(vectors, query, metric);
    std::vector<Tie> ties;
    for (Index i = 0; i < std::ssize(ranking); ++i) {
      if (i == 0 || ranking[i].distance != ranking[i - 1].distance) ties.emplace_back();
      ++ties.back().size;
      ties.back().hits += shared[ranking[i].sample] >= shared_labels ? 1 : 0;
    }
    return ties;
  });
}

Retrieval hamming_retrieval(const Bits& queries, const Targets& query_targets, const Bits& database,
                            const Targets& database_targets, Index shared_labels) {
  const LabelIndex index(database_targets);
  return mean_scores(queries.rows(), database.rows(), [&](Index query) {
    const std::vector<int> shared = index.shared_with(query_targets.labels[query]);
    std::vector<int> distances(database.rows());
    hamming_distances(queries.words().row(query), database.words().view(), distances.data());
    std::vector<Tie> ties(database.cols() + 1);
    for (Index i = 0; i < std::ssize(distances); ++i) {
      ++ties[distances[i]].size;
      ties[distances[i]].hits += shared[i] >= shared_labels ? 1 : 0;
    }
    return ties;
  });
}

}  // namespace taskdict
