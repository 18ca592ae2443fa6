// The experiments of Feng et al.: learn attributes on some samples, and judge the codes of others.
#pragma once

#include <map>

#include "runner/attribute_methods.hpp"

namespace taskdict {

struct FeatureOutcome {
  std::vector<Score> scores;
  Retrieval retrieval;
  std::shared_ptr<const TrainedBinaryModel> trained;  ///< Null for a baseline.
  double train_seconds = 0;
  double score_seconds = 0;
};

/// Runs any method with any config on one feature folder, and repeats no work that it can keep.
class AttributeTrials {
 public:
  AttributeTrials(Path folder, const Run& run) : folder_(std::move(folder)), run_(run) {}

  const FeatureSet& data(const JobConfig& config);

  /// Every config is planned before any is run. Throws InputError if the data cannot serve it.
  std::vector<FeatureSplit> plan(const JobConfig& config);
  /// Of the features, the labels and every other file that a planned config names.
  std::uint64_t fingerprint() const;
  /// False if the key changes nothing for the method, in any of the planned configs.
  bool uses(FeatureMethod method, const std::string& key) const;

  FeatureOutcome run(const JobConfig& config, FeatureMethod method, Index split,
                     Checkpoint& checkpoint = no_checkpoint());

 private:
  struct Learnt {
    std::string keys;
    std::shared_ptr<const TrainedBinaryModel> trained;
    Assessment assessment;
  };

  std::shared_ptr<const TrainedBinaryModel> train(const JobConfig& config, const Split& known,
                                                  Index split, Checkpoint& checkpoint);
  Representation fit_baseline(const JobConfig& config, FeatureMethod method, const Split& known,
                              Index split, Checkpoint& checkpoint);

  Path folder_;
  Run run_;
  std::map<Words, FeatureSet> sets_;
  std::map<Path, std::uint64_t> other_files_;
  bool finds_size_ = false;  // Whether the learner chooses the number of bits in some config.

  // These are found by the keys that matter to the known classes, and by the split.
  std::map<std::string, Index> planned_;
  std::map<std::pair<std::string, Index>, Index> atoms_;
  std::map<std::pair<FeatureMethod, Index>, Learnt> kept_;
  std::pair<std::string, Index> benched_;
  std::unique_ptr<BaselineBench> bench_;
};

}  // namespace taskdict
