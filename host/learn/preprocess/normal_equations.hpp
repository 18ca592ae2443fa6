// The equations MW = KᵀY of a regression on landmarks, with M = KᵀK + ridge · Kₘₘ.
#pragma once

#include "learn/preprocess/regression.hpp"

namespace taskdict {

struct NormalEquations {
  Matrix<double> factor;  ///< L⁻¹, for M = LLᵀ.
  Matrix<double> right;   ///< KᵀY
};

/// KᵀK is summed in float32 on the back end; or in float64 on the host, if that is cheap or M has
/// directions too weak for float32. Advances the monitor once for each batch of samples.
NormalEquations normal_equations(const Matrix<float>& samples, const Matrix<float>& targets,
                                 const Matrix<float>& landmarks, Smoothing smoothing,
                                 const Run& run, const RowPartition& share);

/// L⁻¹. Throws InputError, which blames this ridge, if M is not positive definite.
Matrix<double> inverse_factor(Matrix<double> system, double ridge);

}  // namespace taskdict
