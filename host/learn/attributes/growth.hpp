// How the dictionary finds its size.
#pragma once

#include "learn/attributes/objective.hpp"

namespace taskdict {

/// `state` with up to `count` more atoms. Each starts as a sampled residual, which splits the
/// residuals in two; atoms and splits are then refined in turn. With `keep_related`, a split
/// keeps related samples on one side.
State propose_atoms(const Objective& objective, const State& state, Index count, bool keep_related,
                    Random random);

/// Removes the atoms that do not lower the objective by more than λ², the worst first, while more
/// than `least` are left.
State prune_atoms(const Objective& objective, State state, Index least);

}  // namespace taskdict
