#include "taskdict/retrieval.hpp"

#include "api/arguments.hpp"
#include "io/dataset/labels.hpp"
#include "search/retrieval.hpp"

namespace taskdict::v1 {
namespace {

/// Vectors and their labels, from one or two matrices in turn.
struct Samples {
  std::vector<double> values;
  Index cols = 0;
  LabelSets labels;

  Index size() const { return std::ssize(labels); }
  Matrix<double> take_vectors() { return {size(), cols, std::move(values)}; }

  void add(MatrixView<double> vectors, const Targets& targets, const char* name,
           const char* labels_name) {
    const auto rows = checked_rows(vectors, name, cols);
    cols = rows.cols;
    values.insert(values.end(), rows.data, rows.data + rows.size());
    const TargetSet known = numbered(targets, rows.rows, labels_name);
    if (known.labels.empty()) refuse("{} must be labels or label sets", labels_name);
    for (const std::vector<int>& own : known.labels) {
      Labels& names = labels.emplace_back();
      for (const int label : own) names.push_back(known.names[label]);
    }
  }
};

taskdict::Metric core_metric(Metric metric) {
  using Core = taskdict::Metric;
  return std::array{Core::l1, Core::l2, Core::chi2, Core::hamming}.at(static_cast<int>(metric));
}

RetrievalScores scores_of(Call& call, const Retrieval& retrieval, Index queries) {
  if (retrieval.queries == 0) refuse("no query shares a label with a sample that it ranks");
  if (retrieval.queries < queries) {
    call.warn(fmt::format("{} of the {} queries have no relevant sample to find, and are left out",
                          queries - retrieval.queries, queries));
  }
  const auto& [nn, first_tier, second_tier, e_measure, dcg, map] = retrieval.scores;
  return {nn, first_tier, second_tier, e_measure, dcg, map, retrieval.queries};
}

}  // namespace

RetrievalScores retrieval_scores(MatrixView<double> vectors, const Targets& labels, Metric metric,
                                 const Context& context) {
  return guarded(context, [&](Call& call) {
    Samples all;
    all.add(vectors, labels, "vectors", "labels");
    return scores_of(
        call, leave_one_out(all.take_vectors(), number_labels(all.labels), core_metric(metric), 1),
        all.size());
  });
}

RetrievalScores retrieval_scores(MatrixView<double> vectors, const Targets& labels,
                                 MatrixView<double> queries, const Targets& query_labels,
                                 Metric metric, const Context& context) {
  return guarded(context, [&](Call& call) {
    Samples all;
    all.add(vectors, labels, "vectors", "labels");
    all.add(queries, query_labels, "queries", "query_labels");
    const std::vector<std::vector<int>> numbers = number_labels(all.labels).labels;
    const auto judge = [&](Index query, Index sample) {
      return std::ranges::find_first_of(numbers[query], numbers[sample]) == numbers[query].end()
                 ? Relevance::irrelevant
                 : Relevance::relevant;
    };
    return scores_of(
        call,
        gallery_retrieval(all.take_vectors(), numbers_between(vectors.rows, all.size()),
                          numbers_between(0, vectors.rows), core_metric(metric), judge),
        queries.rows);
  });
}

}  // namespace taskdict::v1
