#pragma once

#include "io/dataset/feature_set.hpp"
#include "io/store/stored_model.hpp"
#include "learn/attributes/binary_encoder.hpp"
#include "learn/preprocess/preprocessor.hpp"

namespace taskdict {

/// All that it takes to turn features into bits, and bits into answers.
struct BinaryModel {
  AttributeOptions options;
  Preprocessor preprocessor;
  BinaryEncoder encoder;
  Predictor predictor;
  FeatureSchema schema = {};
  /// What a caller's labels were before they became text, such as "bool"; empty if that is plain.
  std::string label_type = {};

  /// The columns of the features that it takes.
  Index dimension() const { return preprocessor.arrays.at(array_name::mean).cols(); }
  Index bits() const { return encoder.dictionary.atoms.rows(); }
};

struct TrainedBinaryModel {
  BinaryModel model;
  std::vector<ObjectiveTerms> history;
  /// Of the training samples, each computed as if its own target were unknown. Under the embedding,
  /// `encode_features` would give them codes that carry their targets.
  Bits codes;
};

/// Learns from the `training` rows of `set`. Files of relatedness are looked for in `folder`.
/// The embedding is switched off if most classes have fewer than three samples. Several ranks
/// each give their share of one set, and the same `training` rows in rising order. All get the
/// model.
TrainedBinaryModel train_attribute_model(const FeatureRows& set, std::span<const Index> training,
                                         const Path& folder, AttributeOptions options,
                                         Random random, const Run& run);

/// For classes that the dictionary has not seen, from their codes and their search `vectors`.
Predictor fit_new_predictor(const BinaryEncoder& encoder, const Bits& codes, ConstView vectors,
                            const TargetSet& targets, const PredictorOptions& options,
                            Random random);

/// For novel classes: keeps the preprocessing and the dictionary, and fits a new predictor.
/// Each rank gives its share of the `features`, and the `targets` of all.
TrainedBinaryModel with_new_predictor(BinaryModel model, ConstView features,
                                      const TargetSet& targets, const PredictorOptions& options,
                                      Random random, const Run& run);

/// A model on a device, for `rows` rows that may come in parts. Both must outlive this.
class FeatureEncoder {
 public:
  /// So many are copied at a time: several of a device's batches, so that setting up the kernel for
  /// each block costs little.
  static constexpr Index block_rows = 8192;

  FeatureEncoder(Backend& backend, const BinaryModel& model, Index rows,
                 bool gives_vectors = false);

  /// `vectors` gets the rows' `search_vectors`, from an encoder that gives them.
  Bits encode(ConstView features, Matrix<float>* vectors = nullptr) const;

 private:
  Backend& backend_;
  const BinaryModel& model_;
  std::optional<AffineMap> rest_;
  DeviceEncoder encoder_;
};

Bits encode_features(Backend& backend, const BinaryModel& model, ConstView features,
                     Matrix<float>* vectors = nullptr);

StoredModel to_stored(const BinaryModel& model);
/// Errors start with `name`.
BinaryModel to_binary_model(const StoredModel& stored, const std::string& name);

}  // namespace taskdict
