// The parts of attribute training, to and from a snapshot. The names and layouts of the arrays are
// part of the checkpoint's format. Each `saved_` throws InputError for arrays that do not fit.
#pragma once

#include "core/checkpoint.hpp"
#include "learn/attributes/objective.hpp"
#include "learn/predict/svm.hpp"
#include "learn/preprocess/preprocessor.hpp"

namespace taskdict {

void save_count(const std::string& name, Index count, Snapshot& snapshot);
Index saved_count(const Snapshot& snapshot, const std::string& name, Index least = 0);

/// Zᵀ, ZᵀX and W, from which the rest follows to the bit; and the number of ranks, unless it is 1.
void save_state(const State& state, const Objective& objective, Snapshot& snapshot);
State saved_state(const Snapshot& snapshot, const Objective& objective);

/// How many each sample has, and then a row of class and amount for each.
void save_duals(const Svm& svm, Snapshot& snapshot);
Svm::AllDuals saved_duals(const Snapshot& snapshot, const Objective& objective);

/// A row for each pass: the number of atoms, and then the `objective_terms`.
void save_history(std::span<const Terms> history, Snapshot& snapshot);
std::vector<Terms> saved_history(const Snapshot& snapshot);

/// The preprocessor's arrays, and the training samples of all ranks.
Snapshot snapshot_of(const FittedPreprocessor& fitted, const RowPartition& share);
FittedPreprocessor saved_preprocessing(const Snapshot& snapshot, const PreprocessOptions& options,
                                       const RowPartition& share);

}  // namespace taskdict
