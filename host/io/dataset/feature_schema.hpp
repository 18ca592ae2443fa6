// Which columns of a matrix are the features, in training and ever after.
#pragma once

#include "core/key_table.hpp"
#include "core/run.hpp"
#include "core/targets.hpp"
#include "io/array/open_matrix.hpp"

namespace taskdict {

/// What a model knows of the matrix that it was trained on.
struct FeatureSchema {
  Index dimension = 0;
  Words headings = {};  ///< Empty if the columns had no names.
  /// Subtracted from each row before it is narrowed to float32; empty where that loses nothing.
  std::vector<double> origin = {};
  std::optional<Index> first_index = {};  ///< Of a LIBSVM file.
  double score_origin = 0;
  /// False for a model of version 1, which may have taken a column of ids or labels as a feature.
  bool knows_headings = true;
};

struct ColumnRules {
  /// `data.keep_columns`: the headings, or numbers from 1, of columns that are features whatever
  /// they look like. Commas separate them.
  std::string kept;
  bool may_shift =
      true;  ///< False if the rows are to be normalised, which needs their true origin.
};

/// Leaves `matrix` the columns that are features. Throws InputError for one that may be a feature,
/// or the samples' ids or `targets`.
FeatureSchema choose_features(OpenMatrix& matrix, const TargetSet& targets,
                              const ColumnRules& rules, Monitor& monitor);

/// Leaves `matrix` the columns of the schema, in its order: by their headings or LIBSVM indices,
/// and otherwise as they come. Throws InputError, which names the `model`, if they are not there.
void conform(OpenMatrix& matrix, const FeatureSchema& schema, const std::string& model,
             Monitor& monitor);

/// Narrows them to float32 about `origin`, or about one of their own if they need it.
TargetSet narrowed_scores(std::span<const double> scores, std::optional<double> origin = {});

}  // namespace taskdict
