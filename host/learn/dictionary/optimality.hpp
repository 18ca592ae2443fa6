#pragma once

#include "contract/options.hpp"
#include "taskdict/matrix.hpp"

namespace taskdict {

/// How far codes are from solving the elastic net, whichever solver made them.
///
/// At the optimum, an atom's slope d · (x − Dᵀz) − λ₂z is λ·sign(z) on the support, and within ±λ
/// off it (below λ, for non-negative codes). Returns the largest miss, in float64; infinity if a
/// code is not finite or has the wrong sign.
double optimality_residual(const Matrix<float>& signals, const Matrix<float>& dictionary,
                           const CodingOptions& options, const Matrix<float>& codes);

}  // namespace taskdict
