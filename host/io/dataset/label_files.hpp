// The readers behind `read_feature_set`. They leave it to their caller to refuse a wrong count.
#pragma once

#include "core/bytes.hpp"
#include "core/targets.hpp"

namespace taskdict {

/// The features as stored. Either side may count the samples; the rows are tried first.
struct FeatureShape {
  Index rows = 0;
  Index cols = 0;

  bool fits(Index samples) const { return samples == rows || samples == cols; }
};

/// From any of the forms below, or a .cla file.
TargetSet read_labels_for(const std::string& source, FeatureShape shape);

/// A line for each sample, a table with a column of labels, a LIBSVM file, or a matrix written as
/// text.
TargetSet read_label_text(const Path& path, FeatureShape shape);

/// From the labels of an `Array`. An empty one is an error, unless another sample has several.
TargetSet stored_labels(const std::vector<std::string>& labels, const std::string& source);

/// A vector of class numbers or names, or a matrix that has 1 where a sample has a label, and
/// elsewhere 0 or −1. The labels of its columns are `column_names`, or else their numbers from 0.
TargetSet read_label_matrix(const std::string& source, FeatureShape shape,
                            std::vector<std::string> column_names = {});

}  // namespace taskdict
