// The measures of the Princeton Shape Benchmark.
#pragma once

#include "taskdict/model.hpp"

namespace taskdict::v1 {

/// Means over the queries, each of which has C relevant samples. Ties favour no order.
struct RetrievalScores {
  double nn = 0;           ///< Precision at rank 1.
  double first_tier = 0;   ///< Recall in the top C.
  double second_tier = 0;  ///< Recall in the top 2C.
  double e_measure = 0;    ///< The harmonic mean of precision and recall in the top 32.
  double dcg = 0;          ///< Discounted cumulative gain; the best ranking scores 1.
  double map = 0;          ///< Average precision, not interpolated.
  Index queries = 0;       ///< Those with C above 0. The others are left out, with a warning.
};

/// Each row queries all the others. A sample is relevant if it shares a label with the query, so
/// the targets are `Labels` or `LabelSets`. A copy of the query is no match. `settings` may have
/// `data.label_case`.
TASKDICT_API RetrievalScores retrieval_scores(MatrixView<double> vectors, const Targets& labels,
                                              Metric metric, const Context& context = {},
                                              const Settings& settings = {});

/// Each of the `queries` ranks the `vectors`.
TASKDICT_API RetrievalScores retrieval_scores(MatrixView<double> vectors, const Targets& labels,
                                              MatrixView<double> queries,
                                              const Targets& query_labels, Metric metric,
                                              const Context& context = {},
                                              const Settings& settings = {});

}  // namespace taskdict::v1
