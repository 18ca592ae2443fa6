// From features to an attribute model.
#pragma once

#include "learn/attributes/model.hpp"
#include "pipeline/config/config.hpp"
#include "pipeline/files.hpp"

namespace taskdict {

/// The rows of the classes in `data.novel_classes`.
std::vector<Index> novel_samples(const TargetSet& targets, const Path& folder,
                                 const FeatureProtocol& protocol);

/// The rows of the classes to learn from: those of `data.classes`, or else all but the novel ones.
std::vector<Index> known_samples(const FeatureRows& set, const Path& folder,
                                 const FeatureProtocol& protocol);

/// The features as `dictionary.from` takes them, if that names a model. Otherwise `matrix` is left
/// with the columns that are features.
FeatureSchema settle_columns(OpenMatrix& matrix, const TargetSet& targets, const JobConfig& config,
                             const Run& run);

enum class Parts { training, all };

/// A feature folder, or one that holds such folders named train, validation and test. Of these, the
/// rows follow each other in that order.
FeatureSet load_feature_set(const Path& folder, const JobConfig& config, Parts parts,
                            const Run& run);

/// A new model from the `training` rows, or a new predictor on the dictionary of `dictionary.from`.
/// Files that keys name are looked for in `folder`.
TrainedBinaryModel fit_attributes(const FeatureRows& set, std::span<const Index> training,
                                  const Path& folder, const JobConfig& config, Random random,
                                  const Run& run);

struct AttributeTraining {
  TrainedBinaryModel trained;
  Index samples = 0;
  double seconds = 0;
};

/// Likewise from the known classes of a feature folder to a model file, with a checkpoint beside
/// it.
AttributeTraining train_attributes(const Path& folder, const JobConfig& config,
                                   const Output& output, const Run& run);

// A resumed run knows its data by these two.

/// Of the values that were read, whatever the files' formats and however many ranks share them.
std::uint64_t fingerprint_of(const FeatureSet& set, Communicator& ranks = alone());

/// The existing files that the config names, but for the features and their labels or scores.
std::vector<Path> further_files(const Path& folder, const JobConfig& config);

/// Those, and the features, labels and scores of every part.
std::vector<Path> input_files(const Path& folder, const JobConfig& config);

}  // namespace taskdict
