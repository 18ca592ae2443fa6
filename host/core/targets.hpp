#pragma once

#include <string>

#include "taskdict/matrix.hpp"

namespace taskdict {

enum class TargetKind {
  none,
  classes,     ///< Exactly one label a sample.
  label_sets,  ///< Any number of labels a sample.
  scores,      ///< A real number a sample.
};

/// What is known of each sample, beside its features.
struct TargetSet {
  TargetKind kind = TargetKind::none;
  std::vector<std::string> names;        ///< Of the labels.
  std::vector<std::vector<int>> labels;  ///< For each sample, ascending positions in `names`.
  std::vector<float> scores;
  /// What their file calls the samples, until they have been matched to the rows; or empty.
  std::vector<std::string> samples = {};
  double score_origin = 0;  ///< Was subtracted from the scores, which float32 would have blurred.

  Index size() const {
    return kind == TargetKind::scores ? std::ssize(scores) : std::ssize(labels);
  }

  /// Each sample's one label.
  std::vector<int> classes() const;
  /// The names of a sample's labels, between commas.
  std::string joined_labels(Index sample) const;
  /// A column of 0 and 1 for each label, or the one column of scores; 0 × 0 for `none`.
  Matrix<float> matrix() const;
  /// These samples, with the same names and numbers.
  TargetSet select(std::span<const Index> rows) const;
  /// Without the names that no sample has, and so with new numbers.
  TargetSet without_unused_names() const;
};

}  // namespace taskdict
