// The default embedding. A sample becomes its predicted targets, which serve the classes that were
// taught, beside its principal components, which serve those that were not. The prediction is a
// polynomial of the features, so the model holds no sample.
#pragma once

#include "core/row_partition.hpp"
#include "learn/preprocess/preprocessor.hpp"

namespace taskdict {

/// Adds the embedding's arrays, and replaces `fitted.training` (centred, of unit mean square norm)
/// by its leave-one-out embedding. A sample's copies, which `firsts` gives as `first_copies` does,
/// are left out with it.
void fit_polynomial_embedding(FittedPreprocessor& fitted, const TargetSet& targets,
                              std::span<const Index> firsts, const EmbeddingOptions& options,
                              Random random, const Run& run, const RowPartition& share);

Matrix<float> embed_by_polynomial(Backend& backend, const Preprocessor& preprocessor,
                                  Matrix<float> samples);

/// If a preprocessed sample x starts with a score for each class, the 1 × C offsets b for which the
/// largest xᶜ + bᶜ is that of the predicted class. Otherwise empty.
Matrix<float> class_offsets(const Preprocessor& preprocessor);

/// The entries of the array `constants`.
enum PolynomialConstant : std::uint8_t {
  input_floor,
  feature_floor,
  feature_weight,
  scores_classes,
  polynomial_constants
};

}  // namespace taskdict
