#pragma once

#include "core/random.hpp"
#include "core/targets.hpp"
#include "learn/predict/axes.hpp"

namespace taskdict {

/// Minimises Σ ‖y − b − Vᵀf‖² + regularisation · ‖V‖², and returns it as a map from codes. With 0,
/// the regularisation is the one with the least leave-one-out squared error.
LinearMap fit_ridge(const Axes& axes, const Bits& codes, const TargetSet& targets,
                    double regularisation, Random random);

}  // namespace taskdict
