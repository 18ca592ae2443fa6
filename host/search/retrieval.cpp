#include "search/retrieval.hpp"

#include <cmath>
#include <map>
#include <numeric>
#include <optional>
#include <span>
#include <vector>

#include "core/parallel.hpp"
#include "linalg/vectors.hpp"

namespace taskdict {
namespace {

// The measures of one ranking, each as its exact mean over all orders of the samples that tie.
// `ties` is the whole ranking, nearest first, and holds at least one hit.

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

/// The precision at the first rank whose recall is at least l / `levels`, for l = 1 … `levels`.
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

/// The precision in the top N, for those of the ascending `depths` that the ranking reaches.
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

constexpr Index recall_levels = 20;

std::vector<Index> curve_depths() {
  std::vector<Index> depths = numbers_between(1, 20);
  for (Index depth = 20; depth <= 1000; depth += depth < 100 ? 5 : 50) depths.push_back(depth);
  return depths;
}

struct QueryResult {
  RankingScores scores;
  std::vector<double> by_recall;
  std::vector<double> by_depth;
};

// As far as the shortest goes. Rounding can carry a perfect score just past 1.
std::vector<double> mean_curve(std::span<const std::optional<QueryResult>> each,
                               std::vector<double> QueryResult::* curve) {
  std::size_t length = (*each[0].*curve).size();
  for (const auto& query : each) length = std::min(length, (*query.*curve).size());
  std::vector<double> means(length);
  for (const auto& query : each) {
    for (std::size_t i = 0; i < length; ++i) means[i] += (*query.*curve)[i];
  }
  for (double& mean : means) mean = std::min(1.0, mean / std::ssize(each));
  return means;
}

// `ties_of(query)` holds at most `ranks` samples, nearest first.
Retrieval mean_scores(Index queries, Index ranks,
                      const std::function<std::vector<Tie>(Index)>& ties_of) {
  const RankSums sums(std::max<Index>(ranks, 0));
  const std::vector<Index> depths = curve_depths();
  std::vector<std::optional<QueryResult>> each(queries);
  parallel_for(queries, [&](Index query) {
    const std::vector<Tie> ties = ties_of(query);
    if (std::ranges::all_of(ties, [](Tie tie) { return tie.hits == 0; })) return;
    each[query] = {score_ties(ties, sums), precisions_by_recall(ties, recall_levels),
                   precisions_by_depth(ties, depths)};
  });
  std::erase(each, std::nullopt);

  Retrieval result;
  result.queries = std::ssize(each);
  if (each.empty()) return result;
  for (const auto& [name, measure] : retrieval_measures) {
    for (const auto& query : each) result.scores.*measure += query->scores.*measure;
    result.scores.*measure = std::min(1.0, result.scores.*measure / result.queries);
  }
  result.by_recall.precision = mean_curve(each, &QueryResult::by_recall);
  for (Index level = 1; level <= recall_levels; ++level) {
    result.by_recall.at.push_back(static_cast<double>(level) / recall_levels);
  }
  result.by_depth.precision = mean_curve(each, &QueryResult::by_depth);
  result.by_depth.at.assign(depths.begin(), depths.begin() + std::ssize(result.by_depth.precision));
  return result;
}

template <class RelevanceOf>
std::vector<Tie> ties_in(std::span<const Match> ranking, const RelevanceOf& relevance_of) {
  std::vector<Tie> ties;
  double reached = 0;
  for (const Match match : ranking) {
    const Relevance relevance = relevance_of(match.sample);
    if (relevance == Relevance::excluded) continue;
    if (ties.empty() || match.distance != reached) ties.emplace_back();
    reached = match.distance;
    ++ties.back().size;
    ties.back().hits += relevance == Relevance::relevant ? 1 : 0;
  }
  return ties;
}

// The samples that have each label, so that a query costs nothing for the labels that it lacks.
class LabelIndex {
 public:
  explicit LabelIndex(const TargetSet& targets) : samples_(std::ssize(targets.labels)) {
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

std::vector<Match> rank_gallery(MatrixView<double> vectors, Index query,
                                std::span<const Index> gallery, Metric metric) {
  const auto row = [&](Index i) { return std::span(vectors.row(i), vectors.cols); };
  std::vector<Match> ranking;
  ranking.reserve(gallery.size());
  for (const Index i : gallery) ranking.push_back({i, distance(row(query), row(i), metric)});
  std::ranges::sort(ranking, {},
                    [](Match match) { return std::pair(match.distance, match.sample); });
  return ranking;
}

std::vector<Match> rank_others(MatrixView<double> vectors, Index query, Metric metric) {
  std::vector<Index> others = numbers_between(0, vectors.rows);
  std::erase(others, query);
  return rank_gallery(vectors, query, others, metric);
}

Retrieval gallery_retrieval(
    MatrixView<double> vectors, std::span<const Index> queries, std::span<const Index> gallery,
    Metric metric, const std::function<Relevance(Index query, Index sample)>& relevance_of) {
  return mean_scores(std::ssize(queries), std::ssize(gallery), [&](Index i) {
    return ties_in(rank_gallery(vectors, queries[i], gallery, metric),
                   [&](Index sample) { return relevance_of(queries[i], sample); });
  });
}

Retrieval leave_one_out(MatrixView<double> vectors, std::span<const int> labels, Metric metric) {
  TargetSet targets;
  for (const int label : labels) targets.labels.push_back({label});
  return leave_one_out(vectors, targets, metric, 1);
}

Retrieval leave_one_out(MatrixView<double> vectors, const TargetSet& targets, Metric metric,
                        Index shared_labels) {
  const LabelIndex index(targets);
  return mean_scores(vectors.rows, vectors.rows - 1, [&](Index query) {
    const std::vector<int> shared = index.shared_with(targets.labels[query]);
    return ties_in(rank_others(vectors, query, metric), [&](Index sample) {
      return shared[sample] >= shared_labels ? Relevance::relevant : Relevance::irrelevant;
    });
  });
}

Retrieval hamming_retrieval(const Bits& queries, const TargetSet& query_targets,
                            const Bits& database, const TargetSet& database_targets,
                            Index shared_labels) {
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

// Only the relevant samples are sorted. Each of the others ties with some of those, or lies
// between.
Retrieval distance_retrieval(const DistancesFrom& distances, const TargetSet& query_targets,
                             const TargetSet& database_targets, Index shared_labels) {
  const LabelIndex index(database_targets);
  return mean_scores(query_targets.size(), database_targets.size(), [&](Index query) {
    const std::vector<int> shared = index.shared_with(query_targets.labels[query]);
    const std::vector<float> all = distances(query);
    std::vector<float> levels;
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (shared[i] >= shared_labels && !std::isnan(all[i])) levels.push_back(all[i]);
    }
    std::ranges::sort(levels);
    levels.erase(std::ranges::unique(levels).begin(), levels.end());
    levels.push_back(INFINITY);
    std::vector<Tie> ties(2 * levels.size());
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (std::isnan(all[i])) continue;
      // A search without branches, which would be mispredicted half of the time.
      std::size_t level = 0;
      for (std::size_t left = levels.size(); left > 1; left -= left / 2)
        level += levels[level + left / 2 - 1] < all[i] ? left / 2 : 0;
      Tie& tie = ties[2 * level + (levels[level] == all[i] ? 1 : 0)];
      ++tie.size;
      tie.hits += shared[i] >= shared_labels ? 1 : 0;
    }
    return ties;
  });
}

}  // namespace taskdict
