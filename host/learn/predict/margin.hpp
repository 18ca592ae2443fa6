#pragma once

#include "core/random.hpp"
#include "core/targets.hpp"
#include "learn/predict/axes.hpp"

namespace taskdict {

/// Minimises Σ hinge(y, b + Vᵀf) + regularisation · (‖V‖² + ‖b‖²), and returns it as a map from
/// codes. With 0, the regularisation is the one that classifies most held-out samples rightly.
LinearMap fit_margin(const Axes& axes, const Bits& codes, const TargetSet& targets,
                     double regularisation, Random random);

}  // namespace taskdict
