// Exact codes and their gradients with no rounding to float32, so that finite differences can check
// them. The back end's calls are faster.
#pragma once

#include "contract/options.hpp"

namespace taskdict::cpu {

using Doubles = MatrixSpan<double>;
using ConstDoubles = MatrixView<double>;

/// By the active-set method, whatever `options.solver` says.
void code_in_float64(ConstDoubles signals, ConstDoubles dictionary, const CodingOptions& options,
                     Doubles codes);

struct CodedDoubles {
  ConstDoubles signals;
  ConstDoubles dictionary;
  double lambda2 = 0;
  ConstDoubles codes;
};

/// From a loss's slopes g in a code z with support Λ, β = (G_ΛΛ)⁻¹ g_Λ. The slopes in the signal
/// are Dᵀβ, and those in the dictionary are the sum over the signals of β(x − Dᵀz)ᵀ − z(Dᵀβ)ᵀ.
void back_propagate_in_float64(const CodedDoubles& forward, ConstDoubles code_slopes,
                               Doubles signal_slopes, Doubles gradient);

}  // namespace taskdict::cpu
