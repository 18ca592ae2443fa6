// Searching an index.
#pragma once

#include "pipeline/search/entries.hpp"
#include "search/nearest.hpp"

namespace taskdict {

struct QueryOptions {
  Index matches = 10;
  /// By default, feature rows are searched asymmetrically, and shapes by Hamming distance if they
  /// have bits, or else by their model's distance.
  std::optional<Metric> metric;
  bool asymmetric = false;  ///< In place of a `metric`.
  Index rerank = 0;         ///< So many nearest codes are ranked by their real vectors.
};

struct QueryAnswers {
  Entries queries;
  Neighbours<double> nearest;    ///< Queries × matches.
  std::optional<Metric> metric;  ///< None for asymmetric search.
  std::vector<SkippedFile> skipped;
  double search_seconds;
};

/// Messages call the index `name`.
QueryAnswers query_index(const MappedIndex& index, const std::string& name,
                         const SearchInputs& inputs, const QueryOptions& options, const Run& run);

struct Duplicates {
  /// Of entries, each within `distance` of another of them.
  std::vector<std::vector<Index>> groups;
  double distance = 0;
};

/// Without a `distance`, it takes one that suits the index's model.
Duplicates find_duplicates(const MappedIndex& index, const std::string& name,
                           std::optional<double> distance);

}  // namespace taskdict
