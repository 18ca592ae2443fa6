#pragma once

#include "contract/backend.hpp"
#include "core/checkpoint.hpp"
#include "core/run.hpp"
#include "learn/shapes/hash.hpp"
#include "learn/shapes/sampler.hpp"

namespace taskdict {

/// All that it takes to turn a mesh into its bag of features.
struct BagModel {
  ShapeOptions options;
  /// Trained on the user's own descriptors, so `options.describe` does not apply.
  bool from_descriptor_files = false;
  Matrix<float> dictionary;  ///< Atoms, or the centres of vector quantisation.
  float sigma = 0;           ///< Of soft quantisation.
  ShapeHash hash;            ///< From `add_hash`.
  // The next three are empty unless the options ask for them.
  Matrix<float> filters;      ///< F, one a column.
  Matrix<float> log_weights;  ///< One row, with an entry for each atom.
  Matrix<float> network;      ///< The fast encoder's weights.

  /// The entries of the descriptors that it takes.
  Index dimension() const { return filters.size() > 0 ? filters.rows() : dictionary.cols(); }
  Network network_of(ConstView weights) const {
    return {weights, options.encoder.layers, options.coding.nonnegative};
  }
};

/// The state of a step's batch, before the step.
struct StepRecord {
  double loss = 0;       ///< The mean over all its triplets.
  double violating = 0;  ///< The share of them inside the margin.
};

struct TrainedBagModel {
  BagModel model;
  std::vector<StepRecord> history;  ///< Of supervised training, and then of the fast encoder's.
};

/// Learns a dictionary by `options.dictionary.method`. With one generator, the supervised method
/// starts from the very dictionary that the unsupervised method returns.
TrainedBagModel train_shape_model(Backend& backend, const TrainingSet& set,
                                  const ShapeOptions& options, Random random, Monitor& progress,
                                  Checkpoint& checkpoint = no_checkpoint());

/// A device holds about this many entries of signals and codes at a time, however many there are.
constexpr Index usual_block_entries = 1 << 24;

/// The supervised method's second half: it goes on from what the unsupervised method returned.
TrainedBagModel supervise_shape_model(Backend& backend, const TrainingSet& set, BagModel model,
                                      Random random, Monitor& progress,
                                      Checkpoint& checkpoint = no_checkpoint());

/// The bag of features of each shape, from all its vertices.
Matrix<float> encode_shapes(Backend& backend, const BagModel& model, DescriptorSets shapes,
                            Index block_entries = usual_block_entries);

/// Those of all the set's shapes, on each of its ranks.
Matrix<float> training_bags(Backend& backend, const BagModel& model, const TrainingSet& set);

/// The codes that a model pools, one for each descriptor.
Matrix<float> vertex_codes(Backend& backend, const BagModel& model,
                           const Matrix<float>& descriptors);

struct CodedSignals {
  Matrix<float> codes;
  double solve_seconds = 0;  ///< Without the transfers.
};

/// The elastic-net code of each signal in the model's dictionary. Its filters are not applied.
CodedSignals code_signals(Backend& backend, const BagModel& model, const Matrix<float>& signals,
                          Index block_entries = usual_block_entries);

}  // namespace taskdict
