#pragma once

#include "core/checkpoint.hpp"
#include "shapes/supervised.hpp"

namespace taskdict {

/// All that it takes to turn a mesh into its bag of features.
struct ShapeModel {
  ShapeOptions options;
  /// Trained on the user's own descriptors, so `options.describe` does not apply.
  bool from_descriptor_files = false;
  Matrix<float> dictionary;  ///< Atoms, or the centres of vector quantisation.
  float sigma = 0;           ///< Of soft quantisation.
};

struct TrainedShapeModel {
  ShapeModel model;
  std::vector<StepRecord> history;  ///< Of supervised training.
};

/// Learns a dictionary by `options.dictionary.method`. With one generator, the supervised method
/// starts from the very dictionary that the unsupervised method returns.
TrainedShapeModel train_shape_model(Backend& backend, const TrainingSet& set,
                                    const ShapeOptions& options, Random random, Progress& progress,
                                    Checkpoint& checkpoint = no_checkpoint());

/// A device holds about this many entries of signals and codes at a time, however many there are.
constexpr Index usual_block_entries = 1 << 24;

/// The supervised method's second half: it goes on from what the unsupervised method returned.
TrainedShapeModel supervise_shape_model(Backend& backend, const TrainingSet& set, ShapeModel model,
                                        Random random, Progress& progress,
                                        Checkpoint& checkpoint = no_checkpoint());

/// The bag of features of each shape, from all its vertices.
Matrix<float> encode_shapes(Backend& backend, const ShapeModel& model, Shapes shapes,
                            Index block_entries = usual_block_entries);

struct CodedSignals {
  Matrix<float> codes;
  double solve_seconds = 0;  ///< Without the transfers.
};

/// The elastic-net code of each signal.
CodedSignals code_signals(Backend& backend, const ShapeModel& model, const Matrix<float>& signals,
                          Index block_entries = usual_block_entries);

}  // namespace taskdict
