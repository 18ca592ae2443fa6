#pragma once

#include <optional>

#include "core/eigenpairs.hpp"
#include "geometry/sparse.hpp"

namespace taskdict {

/// The lowest `count` eigenpairs of a positive semidefinite matrix in a fill-reducing order, with
/// orthonormal vectors. `spacing` is a guess at the mean distance between its eigenvalues. Gives
/// nothing if the checks of count and residual keep failing.
std::optional<Eigenpairs> sliced_eigenpairs(const SparseMatrix& matrix, Index count,
                                            double spacing);

}  // namespace taskdict
