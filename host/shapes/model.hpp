#pragma once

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
                                    const ShapeOptions& options, Random random, Progress& progress);

/// The bag of features of each shape, from all its vertices.
Matrix<float> encode_shapes(Backend& backend, const ShapeModel& model, Shapes shapes);

}  // namespace taskdict
