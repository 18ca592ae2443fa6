// Building an index, and querying it, under either kind of model.
#pragma once

#include "io/store/stored_model.hpp"
#include "pipeline/files.hpp"
#include "search/index_file.hpp"
#include "search/nearest.hpp"

namespace taskdict {

/// A shape is named by its path, and a row of features as FILE#ROW or by `names`. Labels come from
/// the paths that are labelled folders.
struct SearchInputs {
  Words paths;
  std::string names;  ///< A file with a line for each row of features, or empty.
  ReadOptions reading;
  bool keeps_vectors = false;  ///< Of feature rows, beside their codes. Shapes always keep theirs.
};

struct IndexUpdate {
  Entries entries;  ///< All that the index now holds.
  Merger merger;
  std::vector<SkippedFile> skipped;
};

/// Writes an index of the inputs under the model file, or with `extends` adds them to the one that
/// is there. `overwrite` then lets them replace entries of the same name. With no model file, it
/// takes the index's own model, or learns one from the shapes, without labels.
IndexUpdate build_index(const std::string& model_file, const SearchInputs& inputs,
                        const Output& output, bool extends, const Run& run);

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
  std::vector<std::vector<Index>>
      groups;  ///< Of entries, each within `distance` of another of them.
  double distance = 0;
};

/// Without a `distance`, it takes one that suits the index's model.
Duplicates find_duplicates(const MappedIndex& index, const std::string& name,
                           std::optional<double> distance);

StoredModel model_in(const Archive& members, const std::string& name);

}  // namespace taskdict
