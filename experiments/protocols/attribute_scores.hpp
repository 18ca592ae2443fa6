// Scores on held-out samples, whose codes are computed from their features alone.
#pragma once

#include "protocols/attribute_methods.hpp"
#include "search/retrieval.hpp"

namespace taskdict {

/// As in `Trial::Score`.
struct FeatureScore {
  std::string part;
  std::string metric;
  double value;
};

/// A representation on one split, with all that does not depend on which novel samples have labels.
struct Assessment {
  Representation representation;
  std::vector<FeatureScore> scores;  ///< Of the known classes.
  Retrieval retrieval;               ///< Of their test samples, among their training samples.
  Examples novel_test;
  double novel_clustering = 0;
};

Assessment assess(Representation representation, const FeatureSet& set, const FeatureSplit& split,
                  const JobConfig& config);

/// With no labelled samples, the accuracy is that of the clusters.
std::vector<FeatureScore> score_novel_classes(const Assessment& assessment, const FeatureSet& set,
                                              const Split& novel, const JobConfig& config);

}  // namespace taskdict
