// Retrieval among the test or the validation shapes of a split.
#pragma once

#include "pipeline/shapes/loading.hpp"
#include "search/retrieval.hpp"

namespace taskdict {

/// A query ranks all the shapes but those of its own origin, since a copy of its mesh would be a
/// trivial answer. The shapes of its class are relevant.
class ShapeSearch {
 public:
  /// `vectors` has a row for each of the shapes, which must outlive the search.
  ShapeSearch(std::span<const ShapeRef> shapes, Matrix<double> vectors, Metric metric);

  /// The transformed shapes, or all with a label if none is transformed.
  const std::vector<Index>& queries() const { return queries_; }
  /// Those with a label whose provenance is wanted.
  std::vector<Index> queries_where(const std::function<bool(const Provenance&)>& wanted) const;
  /// Those of the queries, in the order in which they first appear.
  Words transformations() const;
  /// Likewise, but ascending, and without the unknown strength 0.
  std::vector<int> strengths() const;

  Retrieval score(std::span<const Index> queries) const;
  std::vector<Match> nearest(Index query, Index count) const;
  Relevance judge(Index query, Index sample) const;

  std::span<const ShapeRef> shapes() const { return shapes_; }

 private:
  std::span<const ShapeRef> shapes_;
  Matrix<double> vectors_;
  Metric metric_;
  std::vector<int> labels_;
  std::vector<int> origins_;
  std::vector<Index> gallery_;
  std::vector<Index> queries_;
};

}  // namespace taskdict
