#pragma once

#include <functional>

#include "geometry/spectral/lanczos.hpp"

namespace taskdict {

/// Takes the eigenpairs of a slice, and how many eigenvalues lie below them. Slices come from
/// several threads at once, and a later call for the same eigenvalues replaces an earlier one.
using SliceReceiver = std::function<void(const BlockedPairs& slice, Index below)>;

/// Finds at least the lowest `count` eigenpairs of a positive semidefinite matrix, with orthonormal
/// vectors. `spacing` is a guess at the mean distance between its eigenvalues. Returns false if the
/// checks of count and residual keep failing.
bool solve_in_slices(const SparseMatrix& matrix, const FactorPattern& pattern, Index count,
                     double spacing, const SliceReceiver& receive);

}  // namespace taskdict
