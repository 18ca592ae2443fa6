// How the dictionary finds its size, leaves a poor start, and knows when to stop.
#pragma once

#include <optional>

#include "learn/attributes/objective.hpp"
#include "learn/attributes/options.hpp"

namespace taskdict {

/// How much a pass does, and when passes stop. Small problems take small steps and settle fully.
/// Large ones take long steps, and stop when a pass no longer earns its cost.
struct PassSchedule {
  Index proposals = 0;  ///< New atoms to try.
  /// Splits with and without regard to relatedness; otherwise only the kind that last won.
  bool tries_both_splits = true;
  Index svm_epochs = 5;
  double least_fall = 1e-5;  ///< A pass is calm if it takes a smaller share off the objective,
  Index calm_passes = 3;     ///< and so many in a row end the training.
};

PassSchedule pass_schedule(Index samples, Index dimensions, Index atoms,
                           const ObjectiveOptions& options);

/// The passes so far, as far as they decide when to stop.
struct StoppingState {
  std::vector<ObjectiveTerms> history;
  Index most_atoms = 0;
  Index passes_since_growth = 0;
  Index calm_passes = 0;
  Index refills = 0;  ///< Passes that only replaced lost bits.

  void add_pass(const ObjectiveTerms& before, const ObjectiveTerms& after,
                const PassSchedule& schedule);
};

/// `state` with up to `count` more atoms. Each starts as a sampled residual, which splits the
/// residuals in two; atoms and splits are then refined in turn. With `keep_related`, a split
/// keeps related samples on one side.
BinaryFactorisation propose_atoms(const Objective& objective, const BinaryFactorisation& state,
                                  Index count, bool keep_related, Random random);

/// Removes the atoms that do not lower the objective by more than λ², the worst first, while more
/// than `least` are left.
BinaryFactorisation prune_atoms(const Objective& objective, BinaryFactorisation state, Index least);

/// Other codes for the space that the atoms span: its independent components, each cut in two.
///
/// Greedy growth finds the right space, but its first atoms are blends of the true ones, which no
/// flip of single bits can undo. Empty when the problem is too large for this to be cheap.
std::optional<Bits> unmix(const DeviceSamples& samples, const BinaryFactorisation& state);

}  // namespace taskdict
