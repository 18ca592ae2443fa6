// The labels of samples, from files of any format.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/bytes.hpp"
#include "core/targets.hpp"
#include "taskdict/matrix.hpp"

namespace taskdict {

/// One label for each sample, in order: from a text file with a label a line, the `label` column of
/// a table, a Princeton .cla file, or a row or column of numbers or names in a binary file.
/// A .cla file gives them by id if its ids are 0 … n − 1 or 1 … n, and otherwise as listed.
std::vector<std::string> read_labels(const std::string& source);

/// One row or column of numbers, as labels: 3.0 becomes "3". Errors start with `source`.
std::vector<std::string> numeric_labels(const Matrix<double>& numbers, const std::string& source);

// From the names of labels to their numbers.

/// The names of each sample's labels.
using NamedLabels = std::vector<std::vector<std::string>>;

/// Numbers come first, by value. In other names a run of digits counts as a number, so that c2
/// precedes c10, and other bytes count as they are.
bool in_natural_order(std::string_view a, std::string_view b);

/// Numbers the labels of `samples`, and any `further_names`, composed and in natural order. The
/// kind is `classes` if every sample has exactly one label.
TargetSet number_labels(const NamedLabels& samples,
                        const std::vector<std::string>& further_names = {});

/// The same, for samples that have a label each.
TargetSet number_labels(const std::vector<std::string>& classes);

/// What labels that differ only in letter case, such as Cat and cat, stand for: `data.label_case`.
enum class LabelCase { refuse, same, distinct };

/// The labels, composed. Under `same`, each gets the commonest of its spellings. Under `refuse`,
/// two spellings throw InputError, which starts with `source` and names them and the key.
std::vector<std::string> with_label_case(std::vector<std::string> labels, LabelCase rule,
                                         const std::string& source);
TargetSet with_label_case(TargetSet targets, LabelCase rule, const std::string& source);

/// The parts of the cells between any of the `marks`: trimmed, as plain names, and without the
/// empty ones.
std::vector<std::string> parts_of(std::span<const std::string> cells, std::string_view marks);

/// "3" for "3.0" or "3.000e+00", as programs write class numbers. Other names are composed.
std::string plain_name(std::string_view name);

// The readers behind `read_feature_set`. They leave it to their caller to refuse a wrong count.

/// The features as stored. Either side may count the samples; the rows are tried first.
struct FeatureShape {
  Index rows = 0;
  Index cols = 0;

  bool fits(Index samples) const { return samples == rows || samples == cols; }
  /// Whether so many labels show that the samples are the columns. They do not if a tenth of the
  /// rows or fewer may just be missing.
  bool is_turned(Index samples) const {
    return samples == cols && 10 * std::abs(rows - cols) > cols;
  }
};

/// From any of the forms below, or a .cla file.
TargetSet read_labels_for(const std::string& source, FeatureShape shape);

/// A line for each sample, a table with a column of labels, a LIBSVM file, or a matrix written as
/// text.
TargetSet read_label_text(const Path& path, FeatureShape shape);

/// From the labels of an `Array`. An empty one is an error, unless another sample has several.
TargetSet stored_labels(const std::vector<std::string>& labels, const std::string& source);

/// A vector of class numbers or names, or a matrix that has 1 where a sample has a label, and
/// elsewhere 0 or −1. The labels of its columns are their headings, or else their numbers from 0.
TargetSet read_label_matrix(const std::string& source, FeatureShape shape);

}  // namespace taskdict
