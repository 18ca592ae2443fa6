// Retrieval measures. `vectors` is samples × dimensions, and is read in place.
#pragma once

#include <array>
#include <functional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "core/bits.hpp"
#include "core/targets.hpp"
#include "search/metric.hpp"
#include "taskdict/matrix.hpp"

namespace taskdict {

/// The measures of the Princeton Shape Benchmark, for a query with C relevant samples.
struct RankingScores {
  double nn = 0;           ///< Precision at rank 1.
  double first_tier = 0;   ///< Recall in the top C.
  double second_tier = 0;  ///< Recall in the top 2C.
  double e_measure = 0;    ///< The harmonic mean of precision and recall in the top 32.
  double dcg = 0;          ///< Rank r weighs 1 / log₂ max(r, 2); the best ranking scores 1.
  double map = 0;          ///< Average precision, not interpolated.
};

inline constexpr std::array<std::pair<std::string_view, double RankingScores::*>, 6>
    retrieval_measures = {{{"nn", &RankingScores::nn},
                           {"first_tier", &RankingScores::first_tier},
                           {"second_tier", &RankingScores::second_tier},
                           {"e_measure", &RankingScores::e_measure},
                           {"dcg", &RankingScores::dcg},
                           {"map", &RankingScores::map}}};

struct Match {
  Index sample;
  double distance;
};

/// The `gallery` rows, nearest to the `query` row first, and in their own order among equals.
std::vector<Match> rank_gallery(MatrixView<double> vectors, Index query,
                                std::span<const Index> gallery, Metric metric);
/// Likewise for all rows but the query.
std::vector<Match> rank_others(MatrixView<double> vectors, Index query, Metric metric);

struct PrecisionCurve {
  std::vector<double> at;
  std::vector<double> precision;
};

/// Means over the queries. Where distances tie, a score or a point of a curve is its exact mean
/// over all orders of the tied samples.
struct Retrieval {
  RankingScores scores;
  Index queries = 0;  ///< Those that have a relevant sample to find. With none, curves are empty.
  /// At recall 0.05, 0.1 … 1: the precision at the first rank that reaches it, not interpolated.
  PrecisionCurve by_recall;
  /// In the top N = 1, 2 … 20, 25 … 100, 150 … 1,000, as far as the shortest ranking goes.
  PrecisionCurve by_depth;
};

enum class Relevance {
  relevant,
  irrelevant,  ///< A distractor is this to every query.
  excluded,    ///< Left out of this query's ranking, as the query itself or a copy of it must be.
};

/// Each of the `queries` rows ranks the `gallery` rows. `relevance_of` is given two row numbers of
/// `vectors`, from several threads at once.
Retrieval gallery_retrieval(
    MatrixView<double> vectors, std::span<const Index> queries, std::span<const Index> gallery,
    Metric metric, const std::function<Relevance(Index query, Index sample)>& relevance_of);

/// Each row queries all the others, and those with its label are relevant.
Retrieval leave_one_out(MatrixView<double> vectors, std::span<const int> labels, Metric metric);

/// Likewise, where a sample is relevant if it has at least `shared_labels` of the query's labels.
Retrieval leave_one_out(MatrixView<double> vectors, const TargetSet& targets, Metric metric,
                        Index shared_labels);

/// Each query ranks the whole database by Hamming distance, with relevance as above. The two sides
/// have the same number of bits and the same names.
Retrieval hamming_retrieval(const Bits& queries, const TargetSet& query_targets,
                            const Bits& database, const TargetSet& database_targets,
                            Index shared_labels);

/// The distance from a query to each sample of a database, or NaN for one that is left out of its
/// ranking. Several threads call it at once.
using DistancesFrom = std::function<std::vector<float>(Index query)>;

/// Likewise by any distances.
Retrieval distance_retrieval(const DistancesFrom& distances, const TargetSet& query_targets,
                             const TargetSet& database_targets, Index shared_labels);

}  // namespace taskdict
