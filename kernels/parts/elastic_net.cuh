// With H = DDᵀ + λ₂I and c = Dx, a code minimises ½zᵀHz − cᵀz + λ‖z‖₁. Both H and c are float64:
// learnt atoms are so nearly parallel that float32 loses supports, and the gradient with them.
#pragma once

#include "parts/support.cuh"

namespace taskdict::kernels {

struct Hessian {
  MatrixView<double> matrix;              ///< H, v × v.
  const double* ridges = nullptr;         ///< The λ₂ that H holds for each atom, which is above 0.
  const double* inverse_norms = nullptr;  ///< 1 / √Hⱼⱼ

  __device__ int atoms() const { return static_cast<int>(matrix.rows); }
};

struct ElasticNet {
  Hessian hessian;
  double lambda = 0;
  bool nonnegative = false;

  __device__ int atoms() const { return hessian.atoms(); }

  /// How far a slope is beyond λ.
  __device__ double excess(double slope) const {
    return (nonnegative ? slope : fabs(slope)) - lambda;
  }

  /// Whether an entry meets a kink on its way to `target`. With λ = 0 and either sign allowed, the
  /// objective has none.
  __device__ bool changes_sign(double value, double target) const {
    const bool has_kinks = nonnegative || lambda > 0;
    return has_kinks & (copysign(1.0, value) * target <= 0);
  }

  /// c − Hz for N atoms, which share the reading of the code.
  template <int N>
  __device__ void slopes(const int (&chosen)[N], const double* correlations, const Support& code,
                         double (&values)[N]) const {
    for (int j = 0; j < N; ++j) values[j] = correlations[chosen[j]];
    for (int i = 0; i < code.size; ++i) {
      const double* row = hessian.matrix.row(code.atoms[i]);
      const double entry = code.values[i];
      for (int j = 0; j < N; ++j) values[j] -= row[chosen[j]] * entry;
    }
  }

  __device__ double slope(int atom, const double* correlations, const Support& code) const {
    double value[1];
    slopes({atom}, correlations, code, value);
    return value[0];
  }
};

/// The two highest scores that a lane has been offered, with their atoms.
struct BestTwo {
  double scores[2] = {-HUGE_VAL, -HUGE_VAL};
  int atoms[2] = {0, 0};

  __device__ void offer(double score, int atom) {
    if (!(score > scores[1])) return;
    const bool is_best = score > scores[0];
    scores[1] = is_best ? scores[0] : score;
    atoms[1] = is_best ? atoms[0] : atom;
    scores[0] = is_best ? score : scores[0];
    atoms[0] = is_best ? atom : atoms[0];
  }
};

}  // namespace taskdict::kernels
