// With H = DDᵀ + λ₂I and c = Dx, a code minimises ½zᵀHz − cᵀz + λ‖z‖₁. Both H and c are float64:
// learnt atoms are so nearly parallel that float32 loses supports, and the gradient with them.
#pragma once

#include "parts/support.cuh"

namespace taskdict::kernels {

struct Hessian {
  MatrixView<double> matrix;       ///< H, v × v.
  const double* ridges = nullptr;  ///< The λ₂ that H holds for each atom, which is above 0.

  __device__ int atoms() const { return static_cast<int>(matrix.rows); }
};

/// One entry of c − Hz.
struct Slope {
  double value;
  double magnitude;  ///< The sum of its terms' absolute values, which sets its rounding error.
  bool on_support;
};

struct ElasticNet {
  ConstView columns;  ///< Dᵀ, q × v, so that neighbouring lanes read neighbouring atoms.
  Hessian hessian;
  double lambda = 0;
  bool nonnegative = false;

  __device__ int atoms() const { return hessian.atoms(); }

  __device__ double correlation(const float* signal, int atom) const {
    const float* entry = columns.data + atom;
    double sum = 0;
    for (int i = 0; i < static_cast<int>(columns.rows); ++i, entry += atoms()) {
      sum += double{signal[i]} * *entry;
    }
    return sum;
  }

  /// c = Dx. Lane l writes the entries l, l + 32 …
  __device__ void correlate(const float* signal, double* correlations) const {
    for (int atom = lane(); atom < atoms(); atom += warp_size) {
      correlations[atom] = correlation(signal, atom);
    }
  }

  /// Whether an entry meets a kink on its way to `target`. With λ = 0 and either sign allowed, the
  /// objective has none.
  __device__ bool changes_sign(double value, double target) const {
    return (nonnegative || lambda > 0) && copysign(1.0, value) * target <= 0;
  }

  __device__ Slope slope(int atom, const double* correlations, const Support& code) const {
    Slope sum{correlations[atom], fabs(correlations[atom]), false};
    for (int i = 0; i < code.size; ++i) {
      const double term = hessian.matrix(code.atoms[i], atom) * code.values[i];
      sum.value -= term;
      sum.magnitude += fabs(term);
      sum.on_support |= code.atoms[i] == atom;
    }
    return sum;
  }
};

}  // namespace taskdict::kernels
