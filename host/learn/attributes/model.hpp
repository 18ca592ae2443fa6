#pragma once

#include "io/dataset/feature_set.hpp"
#include "learn/attributes/binary_encoder.hpp"
#include "learn/preprocess/preprocessor.hpp"

namespace taskdict {

/// All that it takes to turn features into bits, and bits into answers.
struct BinaryModel {
  AttributeOptions options;
  Preprocessor preprocessor;
  BinaryEncoder encoder;
  Predictor predictor;
};

struct TrainedBinaryModel {
  BinaryModel model;
  std::vector<Terms> history;
  /// Of the training samples, each computed as if its own target were unknown. Under the embedding,
  /// `encode_features` would give them codes that carry their targets.
  Bits codes;
};

/// Learns from the `training` rows of `set`. Files of relatedness are looked for in `folder`.
/// The embedding is switched off if most classes have fewer than three samples. Several ranks
/// each give their share of one set, and the same `training` rows in rising order. All get the
/// model.
TrainedBinaryModel train_attribute_model(Backend& backend, const FeatureSet& set,
                                         std::span<const Index> training, const Path& folder,
                                         AttributeOptions options, Random random, Monitor& progress,
                                         Checkpoint& checkpoint = no_checkpoint(),
                                         Communicator& ranks = alone());

/// For classes that the dictionary has not seen, from their codes.
Predictor fit_new_predictor(const BinaryDictionary& dictionary, const Bits& codes,
                            const TargetSet& targets, const PredictorOptions& options,
                            Random random);

/// For novel classes: keeps the preprocessing and the dictionary, and fits a new predictor.
/// Each rank gives its share of the `features`, and the `targets` of all.
BinaryModel with_new_predictor(Backend& backend, BinaryModel model, Matrix<float> features,
                               const TargetSet& targets, const PredictorOptions& options,
                               Random random, Communicator& ranks = alone());

Bits encode_features(Backend& backend, const BinaryModel& model, Matrix<float> features);

}  // namespace taskdict
