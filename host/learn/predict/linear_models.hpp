// Ridge regression and the SVM on the coordinates f of the reconstructions, each with its choice of
// regularisation.
#pragma once

#include "core/random.hpp"
#include "core/targets.hpp"
#include "learn/predict/axes.hpp"

namespace taskdict {

/// Minimises Σ ‖y − b − Vᵀf‖² + regularisation · ‖V‖², and returns it as a map from codes. With 0,
/// the regularisation is the one with the least leave-one-out squared error.
LinearMap fit_ridge(const PrincipalAxes& axes, const Bits& codes, const TargetSet& targets,
                    double regularisation, Random random);

/// Minimises Σ hinge(y, b + Vᵀf) + regularisation · (‖V‖² + ‖b‖²), and returns it as a map from
/// codes. With 0, the regularisation is the one that classifies most held-out samples rightly.
LinearMap fit_margin(const PrincipalAxes& axes, const Bits& codes, const TargetSet& targets,
                     double regularisation, Random random);

}  // namespace taskdict
