#pragma once

#include "io/store/stored_model.hpp"
#include "learn/dictionary/sparse_coding.hpp"
#include "learn/shapes/hash.hpp"
#include "learn/shapes/metric.hpp"
#include "learn/shapes/shape.hpp"
#include "learn/shapes/triplets.hpp"

namespace taskdict {

/// All that it takes to turn a mesh into its bag of features.
struct BagModel {
  ShapeOptions options;
  /// Trained on the user's own descriptors, so `options.describe` does not apply.
  bool from_descriptor_files = false;
  Words file_settings;       ///< Then the `descriptor_settings` that those state, if any.
  Matrix<float> dictionary;  ///< D, v × q: atoms, or the centres of vector quantisation; v is 0 if
                             ///< nothing is coded.
  float sigma = 0;           ///< Of soft quantisation.
  ShapeHash hash;            ///< From `add_hash`.
  // The next three are empty unless the options ask for them.
  Matrix<float> filters;      ///< F, one a column.
  Matrix<float> log_weights;  ///< One row, with an entry for each atom.
  Matrix<float> network;      ///< The fast encoder's weights.

  Whitening whitening;  ///< Of point descriptors, before all else.
  ShapeMetric metric;
  bool keeps_start = false;  ///< The supervised method found its unsupervised dictionary no worse.

  /// Whether the vectors come from the dictionary, in whole or in part.
  bool uses_bags() const { return metric.is_empty() || metric.share_of({ViewKind::bag}) > 0; }
  bool takes_vectors() const { return metric.share_of({ViewKind::vector}) > 0; }
  /// Of a shape's vector.
  Index length() const { return metric.is_empty() ? dictionary.rows() : metric.length(); }
  Metric distance() const { return metric.is_empty() ? options.loss.metric : Metric::l2; }
  /// The entries of the descriptors that it takes.
  Index dimension() const {
    return whitening.mean.size() > 0 ? whitening.mean.cols()
           : filters.size() > 0      ? filters.rows()
                                     : dictionary.cols();
  }
  Network network_of(ConstView weights) const {
    return {weights, options.encoder.layers, options.coding.nonnegative};
  }
};

struct TrainedBagModel {
  BagModel model;
  std::vector<StepRecord> history;  ///< Of supervised training, and then of the fast encoder's.
};

/// Learns a dictionary by `options.dictionary.method`. With one generator, the supervised method
/// starts from the very dictionary that the unsupervised method returns.
TrainedBagModel train_shape_model(const TrainingSet& set, const ShapeOptions& options,
                                  Random random, const Run& run);

/// The supervised method's second half: it goes on from what the unsupervised method returned.
TrainedBagModel supervise_shape_model(const TrainingSet& set, BagModel model, Random random,
                                      const Run& run);

/// The bag of features of each shape, from all its vertices.
Matrix<float> encode_shapes(Backend& backend, const BagModel& model, DescriptorSets shapes,
                            Index block_entries = usual_block_entries);

/// What `encode` gives: the bags, or their images under the metric.
Matrix<float> shape_vectors(Backend& backend, const BagModel& model, DescribedShapes shapes);

/// The bags of all the set's shapes, on each of its ranks.
Matrix<float> training_bags(const TrainingSet& set, const BagModel& model, const Run& run);

/// The codes that a model pools, one for each descriptor.
Matrix<float> vertex_codes(Backend& backend, const BagModel& model, ConstView descriptors);

/// Gives a trained model the hash that its options ask for, which may be none.
void add_hash(DescribedShapes shapes, std::span<const int> labels, BagModel& model, Random random,
              const Run& run);

StoredModel to_stored(const BagModel& model);
/// Errors start with `name`.
BagModel to_bag_model(const StoredModel& stored, const std::string& name);

}  // namespace taskdict
