#pragma once

#include "pipeline/config/config.hpp"

namespace taskdict {

/// Rows of the feature set. `novel` is empty without novel classes. Its test rows do not depend on
/// how many others are labelled.
struct FeatureSplit {
  Split known;
  Split novel;
};

/// Throws InputError if the samples are too few for the config's sizes.
FeatureSplit plan_feature_split(const FeatureSet& set, const Path& folder, const JobConfig& config,
                                Index number);

/// A few sentences on the samples, and on the first split.
std::string split_summary(const FeatureSet& set, const Path& folder, const JobConfig& config);

}  // namespace taskdict
