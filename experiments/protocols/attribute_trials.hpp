// The experiments of Feng et al.: learn attributes on some samples, and judge the codes of others.
#pragma once

#include "attributes/model.hpp"
#include "config/config.hpp"

namespace taskdict {

/// The rows of the classes to learn from: those of `data.classes`, or else all but the novel ones.
std::vector<Index> known_samples(const FeatureSet& set, const Path& folder,
                                 const FeatureProtocol& protocol);

/// A new model from these rows, or a new predictor on the dictionary of `dictionary.from`.
TrainedAttributeModel fit_attribute_model(Backend& backend, const FeatureSet& set,
                                          std::span<const Index> training, const Path& folder,
                                          const Config& config, Random random, Progress& progress);

/// Rows of the feature set. `novel` is empty without novel classes.
struct FeatureSplit {
  Split known;
  Split novel;
};

/// Throws InputError if the samples are too few for the config's sizes.
std::vector<FeatureSplit> plan_splits(const FeatureSet& set, const Path& folder,
                                      const Config& config);

struct Score {
  std::string setting;
  std::string metric;
  double value;
};

/// Scores the codes of the held-out samples, which are computed from their features alone.
std::vector<Score> score_model(Backend& backend, const TrainedAttributeModel& trained,
                               const FeatureSet& set, const FeatureSplit& split,
                               const Config& config, Random random);

}  // namespace taskdict
