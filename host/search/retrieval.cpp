#include "search/retrieval.hpp"

#include <cmath>
#include <map>
#include <numeric>
#include <optional>

#include "core/parallel.hpp"
#include "linalg/vectors.hpp"
#include "search/ties.hpp"

namespace taskdict {
namespace {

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

template <class Judge>
std::vector<Tie> ties_in(std::span<const Match> ranking, const Judge& judge) {
  std::vector<Tie> ties;
  double reached = 0;
  for (const Match match : ranking) {
    const Relevance relevance = judge(match.sample);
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

std::vector<Match> rank_gallery(const Matrix<double>& vectors, Index query,
                                std::span<const Index> gallery, Metric metric) {
  std::vector<Match> ranking;
  ranking.reserve(gallery.size());
  for (const Index i : gallery) {
    ranking.push_back({i, distance(vectors.row(query), vectors.row(i), metric)});
  }
  std::ranges::sort(ranking, {},
                    [](Match match) { return std::pair(match.distance, match.sample); });
  return ranking;
}

std::vector<Match> rank_others(const Matrix<double>& vectors, Index query, Metric metric) {
  std::vector<Index> others = numbers_between(0, vectors.rows());
  std::erase(others, query);
  return rank_gallery(vectors, query, others, metric);
}

Retrieval gallery_retrieval(const Matrix<double>& vectors, std::span<const Index> queries,
                            std::span<const Index> gallery, Metric metric,
                            const std::function<Relevance(Index query, Index sample)>& judge) {
  return mean_scores(std::ssize(queries), std::ssize(gallery), [&](Index i) {
    return ties_in(rank_gallery(vectors, queries[i], gallery, metric),
                   [&](Index sample) { return judge(queries[i], sample); });
  });
}

Retrieval leave_one_out(const Matrix<double>& vectors, std::span<const int> labels, Metric metric) {
  TargetSet targets;
  for (const int label : labels) targets.labels.push_back({label});
  return leave_one_out(vectors, targets, metric, 1);
}

Retrieval leave_one_out(const Matrix<double>& vectors, const TargetSet& targets, Metric metric,
                        Index shared_labels) {
  const LabelIndex index(targets);
  return mean_scores(vectors.rows(), vectors.rows() - 1, [&](Index query) {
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

}  // namespace taskdict
