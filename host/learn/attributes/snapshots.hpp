// The parts of attribute training, to and from a snapshot. The names and layouts of the arrays are
// part of the checkpoint's format. Reading throws InputError for arrays that do not fit.
#pragma once

#include "core/checkpoint.hpp"
#include "learn/attributes/growth.hpp"
#include "learn/predict/svm.hpp"
#include "learn/preprocess/preprocessor.hpp"

namespace taskdict {

/// All that the next pass of Algorithm 1 depends on, beside the samples' block size.
struct LearnerState {
  BinaryFactorisation current;
  std::optional<Svm> svm;            ///< With the dual variables of its last fit.
  std::optional<bool> better_split;  ///< The `keep_related` that last added atoms.
  StoppingState stopping;
};

Snapshot snapshot_of(const LearnerState& state, const Objective& objective);
/// Also sets the block size of the objective's samples.
void restore(const Snapshot& snapshot, Objective& objective, LearnerState& state);

/// The preprocessor's arrays, and the training samples of all ranks.
Snapshot snapshot_of(const FittedPreprocessor& fitted, const RowPartition& share);
FittedPreprocessor saved_preprocessing(const Snapshot& snapshot, const PreprocessOptions& options,
                                       const RowPartition& share);

}  // namespace taskdict
