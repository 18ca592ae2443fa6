// The kernel embedding: a sample becomes the targets that landmarks predict for it, and beside them
// a few principal components.
//
// The kernel 1 / (1 + ‖x − x′‖² / 2σ²) is a mixture of Gaussians of all widths. With no more
// samples than landmarks the weights are (K + ridge · I)⁻¹Y, and otherwise (KᵀK + ridge ·
// Kₘₘ)⁻¹KᵀY.
#pragma once

#include "core/row_partition.hpp"
#include "learn/preprocess/preprocessor.hpp"

namespace taskdict {

/// False if there are none, or if all samples have the same.
bool targets_vary(const TargetSet& targets);

/// Adds the embedding's arrays and those of the last centring, and replaces `fitted.training`
/// (centred, of unit mean square norm) by its leave-one-out embedding before that centring. A
/// sample's copies, which `firsts` gives as `first_copies` does, are left out with it.
void fit_kernel_embedding(FittedPreprocessor& fitted, const TargetSet& targets,
                          std::span<const Index> firsts, const EmbeddingOptions& options,
                          Random random, const Run& run, const RowPartition& share);

Matrix<float> embed_by_kernel(Backend& backend, const Preprocessor& preprocessor,
                              Matrix<float> samples);

}  // namespace taskdict
