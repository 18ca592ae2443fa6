// A feature folder: a matrix with one sample a row, and what is known of each sample.
#pragma once

#include "core/bytes.hpp"
#include "core/communicator.hpp"
#include "io/dataset/feature_schema.hpp"
#include "io/dataset/label_table.hpp"
#include "io/dataset/labels.hpp"

namespace taskdict {

/// Names are relative to the folder; a matrix may be `file.mat:variable` or `file.npz:array`.
struct FeatureFiles {
  std::string features = "features.npy";
  /// A line for each sample, with commas between several labels; or a vector of class numbers; or a
  /// matrix of 0 and 1 with a column for each label. Empty for samples without labels. A LIBSVM
  /// file or a table may bring its own, which serve if there is no file of the default name.
  std::string labels = "labels.txt";
  /// A number for each sample. Unless empty, it takes the place of `labels`.
  std::string scores;
  LabelCase label_case = LabelCase::refuse;
  ColumnRules columns = {};
};

/// A FeatureSet that someone else owns.
struct FeatureRows {
  MatrixView<float> features;
  const TargetSet& targets;
  Index rows_elsewhere = 0;
  FeatureSchema schema = {};

  Index samples() const { return features.rows + rows_elsewhere; }
};

struct FeatureSet {
  Matrix<float> features;    ///< Under several ranks, only this rank's share.
  TargetSet targets;         ///< Of all samples.
  Index rows_elsewhere = 0;  ///< Those that other ranks hold.
  FeatureSchema schema = {};
  std::vector<SplitPart> parts = {};     ///< Of all samples; empty if the data come with no split.
  std::vector<Index> first_copies = {};  ///< Likewise; empty if they have not been looked for.

  Index samples() const { return features.rows() + rows_elsewhere; }
  operator FeatureRows() const { return {features, targets, rows_elsewhere, schema}; }
};

/// A matrix with one sample a column is turned, if the number of labels shows that it is one. The
/// samples are dealt to the `ranks`, which exchange nothing here. With a `schema`, the columns
/// are those of an earlier matrix.
FeatureSet read_feature_set(const Path& folder, const FeatureFiles& files,
                            const Communicator& ranks = alone(),
                            const FeatureSchema* schema = nullptr, Monitor& monitor = no_monitor());

/// The rows of `set.features` that hold any of these `samples`. Several ranks all make this call,
/// with the same samples in rising order.
std::vector<Index> places_among(const FeatureRows& set, std::span<const Index> samples,
                                Communicator& ranks);

/// The classes that `file` lists, in its order. `targets` tells a name from a header or a number.
std::vector<std::string> listed_classes(const TargetSet& targets, const Path& file);

/// The samples that have one of these labels. `source` stands before any error.
std::vector<Index> samples_labelled(const TargetSet& targets, const std::vector<std::string>& names,
                                    const std::string& source);

/// The samples that have a label from the list in `file`, which has a class a line. A listed class
/// that no sample has is an error.
std::vector<Index> samples_of_classes(const TargetSet& targets, const Path& file);

}  // namespace taskdict
