// The learner and its baselines, in the one form in which they are scored.
#pragma once

#include "baselines/baselines.hpp"
#include "learn/attributes/model.hpp"
#include "protocols/attribute_scores.hpp"

namespace taskdict {

Representation represent(Backend& backend, const std::shared_ptr<const TrainedBinaryModel>& trained,
                         CodeRanking ranking, Random random);

/// The learner's answer alone: a bit for each name, of which those that it predicts are set.
Representation represent_by_class(Backend& backend,
                                  const std::shared_ptr<const TrainedBinaryModel>& trained,
                                  const PredictorOptions& options, Random random);

/// The rows of `data.attributes` for these classes. Throws InputError if one has none.
Matrix<float> manual_attributes(const TargetSet& all, const Words& classes, const Path& folder,
                                const FeatureProtocol& protocol);

/// The known classes of one split, after the config's preprocessing but without its embedding.
class BaselineBench {
 public:
  BaselineBench(const FeatureSet& set, Path folder, const JobConfig& config, const Split& known,
                Random random, const Run& run);

  /// The manual attributes and classemes have their own number of bits, and the real features none.
  Representation represent(FeatureMethod method, Index bits);

 private:
  Representation represent_by_quantiser(Index bits);
  Hash fit_hash(FeatureMethod method, Index bits);

  const TargetSet& all_;
  Path folder_;
  JobConfig config_;
  Random random_;
  std::function<Matrix<float>(Matrix<float>)> prepare_;
  std::unique_ptr<Baselines> baselines_;
};

}  // namespace taskdict
