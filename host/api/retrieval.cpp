#include "taskdict/retrieval.hpp"

#include "api/arguments.hpp"
#include "io/dataset/labels.hpp"
#include "linalg/algebra.hpp"
#include "pipeline/evaluation.hpp"

namespace taskdict::v1 {
namespace {

LabelSets label_sets(const Targets& targets, Index samples, const std::string& name) {
  const TargetSet known = numbered(targets, samples, name);
  if (known.labels.empty()) throw input_error("{} must be labels or label sets", name);
  return named(known);
}

RetrievalScores scores_of(MatrixView<double> vectors, const LabelSets& labels, Index queries,
                          Metric metric, const Context& context, const Settings& settings) {
  LabelCase rule = LabelCase::refuse;
  KeyTable keys;
  bind_label_case(keys, rule);
  for (const auto& [key, value] : settings) keys.set(key, value);
  const TargetSet targets = with_label_case(number_labels(labels), rule, "labels");
  const Retrieval found = with_run(context, Device::cpu, [&](const Run& run) {
    return evaluate_rows(vectors, targets, queries, metric, "labels", run);
  });
  const auto& [nn, first_tier, second_tier, e_measure, dcg, map] = found.scores;
  return {nn, first_tier, second_tier, e_measure, dcg, map, found.queries};
}

}  // namespace

RetrievalScores retrieval_scores(MatrixView<double> vectors, const Targets& labels, Metric metric,
                                 const Context& context, const Settings& settings) {
  checked_rows(vectors, "vectors");
  return scores_of(vectors, label_sets(labels, vectors.rows, "labels"), 0, metric, context,
                   settings);
}

RetrievalScores retrieval_scores(MatrixView<double> vectors, const Targets& labels,
                                 MatrixView<double> queries, const Targets& query_labels,
                                 Metric metric, const Context& context, const Settings& settings) {
  checked_rows(vectors, "vectors");
  checked_rows(queries, "queries", vectors.cols);
  LabelSets all = label_sets(labels, vectors.rows, "labels");
  std::ranges::move(label_sets(query_labels, queries.rows, "query_labels"),
                    std::back_inserter(all));
  return scores_of(stacked(Matrix<double>(vectors), Matrix<double>(queries)), all, queries.rows,
                   metric, context, settings);
}

}  // namespace taskdict::v1
