// The inner loops of the eigensolver, in the vector instructions that the processor has.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "geometry/sparse.hpp"

namespace taskdict {

/// How many vectors are worked on together. A block of them is stored by rows, so that each entry
/// of a sparse matrix is read once and meets all of them in one instruction.
constexpr Index block_width = 4;
using BlockRow = std::array<double, block_width>;
using Block = std::span<BlockRow>;
using ConstBlock = std::span<const BlockRow>;

/// Where a unit lower triangular matrix F has entries below its diagonal. All lists rise.
struct FactorPattern {
  std::vector<Index> column_starts;  ///< Into `rows`.
  std::vector<int> rows;
  /// A band is `block_width` consecutive rows. It lists the columns that have an entry in it, those
  /// of its diagonal included.
  std::vector<Index> band_starts;  ///< Into `columns`.
  std::vector<int> columns;
};

/// A − σI = FDFᵀ. The values are those of F by columns, and the pivots the diagonal of D.
void factorise(const SparseMatrix& matrix, double shift, const FactorPattern& pattern,
               std::span<double> values, std::span<double> pivots);

/// X ← (FDFᵀ)⁻¹X.
void solve_factored(const FactorPattern& pattern, std::span<const double> values,
                    std::span<const double> pivots, Block x);

/// C ← VᵀX. V is blocks as long as X, one after another; C has a row for each of their vectors.
void project(ConstBlock v, ConstBlock x, Block c);

/// X ← X − VC, with the same shapes.
void subtract_product(ConstBlock v, ConstBlock c, Block x);

}  // namespace taskdict
