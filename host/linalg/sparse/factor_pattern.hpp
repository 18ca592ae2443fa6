#pragma once

#include <vector>

#include "linalg/sparse/sparse.hpp"

namespace taskdict {

/// Where the unit lower triangular factor F of a symmetric matrix has entries. A panel is
/// `block_width` consecutive columns, and holds whole rows below its diagonal square. Neighbours
/// in a fill-reducing order have much the same rows, so this adds only a fifth or so in zeros.
struct FactorPattern {
  std::vector<Index> row_starts;  ///< For each panel, into `rows`.
  std::vector<int> rows;          ///< Rising within a panel.
  /// A panel's sources are the earlier panels that have one of the rows of its diagonal square.
  std::vector<Index> source_starts;
  std::vector<int> sources;

  Index panels() const { return std::ssize(row_starts) - 1; }
};

FactorPattern factor_pattern(const SparseMatrix& matrix);

}  // namespace taskdict
