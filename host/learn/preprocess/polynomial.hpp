// The default embedding. A sample becomes its predicted targets, which serve the classes that were
// taught, beside its principal components, which serve those that were not. The prediction is a
// polynomial of the features, so the model holds no sample.
//
//   1. c holds the q strongest principal components.
//   2. The input v is the sample with those damped, and scaled to about unit length.
//   3. The outputs f are linear in v and in the monomials of its components of most variance.
//      Those of degree d stand for the kernel gᵈ⁻¹(v · v′)ᵈ.
//   4. Leave-one-out error on a small trial chooses g and the ridge. With more samples than terms,
//      each run of terms is then shrunk by as much as it fits noise (Mallows' Cₚ).
//   5. The features u are c, damped by its variance within classes. Held-out classes set their
//   share.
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
