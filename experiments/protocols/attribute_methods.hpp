// The learner and its baselines, in the one form in which they are scored.
#pragma once

#include "baselines/baselines.hpp"
#include "learn/attributes/model.hpp"
#include "protocols/attribute_splits.hpp"

namespace taskdict {

/// A new model from these rows, or a new predictor on the dictionary of `dictionary.from`.
TrainedBinaryModel fit_attribute_model(Backend& backend, const FeatureSet& set,
                                       std::span<const Index> training, const Path& folder,
                                       const JobConfig& config, Random random, Monitor& progress,
                                       Checkpoint& checkpoint, Communicator& ranks = alone());

/// Samples as a method sees them: `bits`, or for the real features `values`.
struct Encoded {
  Bits bits;
  Matrix<float> values;
};

struct Examples {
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
  std::function<Classifier(const Examples& training, const Examples& validation, Index clusters)>
      refit;
};

Representation represent(Backend& backend, const std::shared_ptr<const TrainedBinaryModel>& trained,
                         Random random);

/// The rows of `data.attributes` for these classes. Throws InputError if one has none.
Matrix<float> manual_attributes(const TargetSet& all, const Words& classes, const Path& folder,
                                const FeatureProtocol& protocol);

/// The known classes of one split, after the config's preprocessing but without its embedding.
class BaselineBench {
 public:
  BaselineBench(Backend& backend, const FeatureSet& set, Path folder, const JobConfig& config,
                const Split& known, Random random, Monitor& progress);

  /// The manual attributes have their own number of bits, and the real features none.
  Representation represent(FeatureMethod method, Index bits);

 private:
  Hash fit_hash(FeatureMethod method, Index bits);

  const TargetSet& all_;
  Path folder_;
  JobConfig config_;
  Random random_;
  std::function<Matrix<float>(Matrix<float>)> prepare_;
  std::unique_ptr<Baselines> baselines_;
};

}  // namespace taskdict
