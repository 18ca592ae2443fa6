// The inner loops of block Lanczos, in the vector instructions that the processor has.
#pragma once

#include <array>
#include <span>

#include "geometry/sparse.hpp"

namespace taskdict {

/// How many vectors are worked on together. A block of them is stored by rows, so that each entry
/// of a sparse matrix is read once and meets all of them in one instruction.
constexpr Index block_width = 4;
using BlockRow = std::array<double, block_width>;
using Block = std::span<BlockRow>;
using ConstBlock = std::span<const BlockRow>;

/// X ← (FDFᵀ)⁻¹X. Column j of F has 1 on the diagonal, and below it the entries starts[j] …
/// starts[j + 1] − 1 of `rows` and `values`. The pivots are the diagonal of D.
void solve_factored(const Index* starts, const int* rows, const double* values,
                    const double* pivots, Block x);

/// C ← VᵀX. V is blocks as long as X, one after another; C has a row for each of their vectors.
void project(ConstBlock v, ConstBlock x, Block c);

/// X ← X − VC, with the same shapes.
void subtract_product(ConstBlock v, ConstBlock c, Block x);

}  // namespace taskdict
