// The strongest monomials of uncorrelated variables v. With its multinomial weight, all those of
// degree d have the kernel (v · v′)ᵈ, and a few thousand hold most of what such a kernel can learn.
#pragma once

#include <span>

#include "taskdict/matrix.hpp"

namespace taskdict {

/// A row for each monomial: its parent, a variable and a factor, whose product it is. With q
/// variables, a parent p is variable p if p < q, and otherwise the earlier monomial p − q.
///
/// These are at most `count` of degree 2 or more, by the `variances`, which do not rise. They come
/// in the order of their degrees.
Matrix<float> strongest_monomials(std::span<const double> variances, Index count);

/// Whether each row refers only to variables and to earlier rows.
bool are_monomials(const Matrix<float>& monomials, Index variables);

std::vector<int> degrees_of(const Matrix<float>& monomials, Index variables);

/// Here a sample is a column: `variables` is q × n, and `values` has a row for each monomial.
void evaluate_monomials(const Matrix<float>& monomials, ConstView variables, View values);

}  // namespace taskdict
