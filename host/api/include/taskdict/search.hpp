// Exhaustive search among shapes or rows of features.
#pragma once

#include <optional>

#include "taskdict/shapes.hpp"

namespace taskdict::v1 {

/// What to add to an index, or to look for.
struct Samples {
  /// A list of paths may hold folders and files of features, as the program's inputs do.
  std::variant<std::vector<Shape>, Features> items;
  /// One for each, or none. Files are named by their paths, and all else by its id.
  Labels names = {};
  Labels labels = {};
};

struct SearchOptions {
  Index matches = 10;
  /// By default, rows are searched asymmetrically, and shapes by Hamming distance if they have
  /// bits, or else by their model's distance.
  std::optional<Metric> metric = {};
  Index rerank = 0;  ///< So many nearest codes are ranked by their real vectors.
};

/// A row for each query, with the nearest first.
struct Matches {
  Labels queries;     ///< Their names.
  Matrix<Index> ids;  ///< Places in the index, from 0.
  Matrix<double> distances;
};

/// It holds its model, and shares its file with the program. Copies are cheap, and several threads
/// may query one.
class TASKDICT_API SearchIndex {
 public:
  /// Of shapes, under a model that it learns from them without labels.
  static SearchIndex build(const Samples& shapes, const Context& context = {});
  /// Under a shape model or an attribute model. With `keeps_vectors`, rows keep their real vectors
  /// beside their bits, for `rerank` and `duplicates`.
  static SearchIndex build(const Model& model, const Samples& samples, bool keeps_vectors = false,
                           const Context& context = {});
  /// The file is memory-mapped.
  static SearchIndex load(const std::filesystem::path& file);
  /// One that exists is replaced whole, or not at all.
  void save(const std::filesystem::path& file) const;

  /// A new index with these too. A name that other contents have taken is an error, unless they
  /// may be replaced.
  SearchIndex with(const Samples& samples, bool replaces = false,
                   const Context& context = {}) const;

  Matches query(const Samples& queries, const SearchOptions& options = {},
                const Context& context = {}) const;
  /// The ids of each group of near-identical entries. The default `distance` suits the model.
  std::vector<std::vector<Index>> duplicates(std::optional<double> distance = {},
                                             const Context& context = {}) const;

  Index size() const;
  Labels names(const std::vector<Index>& ids) const;
  /// Empty where an entry has none.
  Labels labels(const std::vector<Index>& ids) const;

 private:
  struct State;
  explicit SearchIndex(std::shared_ptr<State> state) : state_(std::move(state)) {}

  std::shared_ptr<State> state_;
};

}  // namespace taskdict::v1
