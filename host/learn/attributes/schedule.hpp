#pragma once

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

PassSchedule pace_for(Index samples, Index dimensions, Index atoms,
                      const ObjectiveOptions& options);

}  // namespace taskdict
