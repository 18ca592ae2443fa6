// Scores on held-out samples, whose codes are computed from their features alone.
#pragma once

#include "protocols/attribute_splits.hpp"
#include "protocols/score.hpp"
#include "search/retrieval.hpp"

namespace taskdict {

/// The metrics that suit the kind of target, and their values.
std::vector<std::pair<std::string, double>> score_predictions(const TargetSet& predicted,
                                                              const TargetSet& truth,
                                                              bool are_clusters);

/// Samples as a method sees them: `bits`, of which the real features have none, and the `values`
/// with which they query.
struct Encoded {
  Bits bits;
  Matrix<float> values;
};

struct EncodedSet {
  Encoded samples;
  TargetSet targets;
};

using Classifier = std::function<TargetSet(const Encoded&)>;

/// What a method has learnt from the known classes.
struct Representation {
  std::function<Encoded(Matrix<float> features)> encode;
  /// Each computed as if its own labels were unknown. The real features have none.
  Bits training_codes;
  Classifier known;
  /// A classifier for other classes; or, with `clusters` above 0, so many clusters of `training`.
  std::function<Classifier(const EncodedSet& training, const EncodedSet& validation,
                           Index clusters)>
      refit;
  /// From real queries to codes, as `DistancesFrom` has them; the queries must outlive the result.
  /// Without this, codes are ranked by Hamming distance.
  std::function<DistancesFrom(const Encoded& queries, const Encoded& database)> compare = {};
};

/// Σⱼ tables(query)(j, byte j of a code), times that code's scale if there are any.
DistancesFrom table_distances(std::function<Matrix<float>(Index query)> tables, const Bits& codes,
                              std::vector<float> scales = {});

/// Likewise −(w_K + Σₖ wₖzₖ), for a row w of `weights`.
DistancesFrom weighted_distances(Matrix<float> weights, const Bits& codes,
                                 std::vector<float> scales = {});

/// A representation on one split, with all that does not depend on which novel samples have labels.
struct Assessment {
  Representation representation;
  std::vector<Score> scores;  ///< Of the known classes.
  Retrieval retrieval;        ///< Of their test samples, among their training samples.
  EncodedSet novel_test;
  double novel_clustering = 0;
};

Assessment assess(Representation representation, const FeatureSet& set, const FeatureSplit& split,
                  const JobConfig& config);

/// With no labelled samples, the accuracy is that of the clusters.
std::vector<Score> score_novel_classes(const Assessment& assessment, const FeatureSet& set,
                                       const Split& novel, const JobConfig& config);

}  // namespace taskdict
