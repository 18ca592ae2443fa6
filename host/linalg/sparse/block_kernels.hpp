// Products of blocks, in the vector instructions that the processor has.
#pragma once

#include <vector>

#include "linalg/sparse/blocks.hpp"
#include "linalg/sparse/sparse.hpp"

namespace taskdict {

/// VᵀX. The square for block i of V and block j of X is number i·|X| + j.
std::vector<Square> project(Blocks v, Blocks x);

/// X ← X − VC, with C laid out as above.
void subtract_product(Blocks v, std::span<const Square> c, Blocks x);

/// X ← XT.
void multiply_by(Block x, const Square& t);

/// Σᵢ wᵢ·(Ax − λx)ᵢ² for each column x of X and its λ.
BlockRow residual_squares(const SparseMatrix& matrix, ConstBlock x, const BlockRow& values,
                          std::span<const double> weights);

}  // namespace taskdict
