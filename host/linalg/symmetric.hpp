// Symmetric and triangular matrices in float64, of which only the lower triangle counts. That
// halves the work of the general products. Threaded, with the same bits on any number of threads.
#pragma once

#include "taskdict/matrix.hpp"

namespace taskdict {

/// sum += AAᵀ. Entries above the diagonal are left with no meaning.
void add_gram(const Matrix<double>& a, Matrix<double>& sum);

/// Replaces M = LLᵀ by L⁻¹, with zeros above the diagonal, so that M⁻¹ = L⁻ᵀL⁻¹. False if M is not
/// positive definite.
[[nodiscard]] bool invert_factor(Matrix<double>& matrix);

}  // namespace taskdict
