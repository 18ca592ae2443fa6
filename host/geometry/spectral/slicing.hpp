// Spectrum slicing. Orthogonalising a Lanczos basis costs the square of its size, so the spectrum
// is cut into slices that are solved on their own.
#pragma once

#include <functional>
#include <vector>

#include "geometry/spectral/lanczos.hpp"
#include "linalg/sparse/ldlt.hpp"

namespace taskdict {

struct SpectrumCut {
  double at;
  Index below;  ///< How many eigenvalues, by the inertia of A − at·I.
};

/// Rising cuts from just under 0 to the first with `count` eigenvalues below it, which part the
/// spectrum into slices of about equal work. Some slices may be empty. `spacing` is a guess at the
/// mean distance between eigenvalues, and each `attempt` gives other cuts.
std::vector<SpectrumCut> cut_spectrum(const SparseMatrix& matrix, const FactorPattern& pattern,
                                      Index count, double spacing, int attempt);

/// Takes the eigenpairs of a slice, and how many eigenvalues lie below them. Slices come from
/// several threads at once, and a later call for the same eigenvalues replaces an earlier one.
using SliceReceiver = std::function<void(const BlockedPairs& slice, Index below)>;

/// Finds at least the lowest `count` eigenpairs of a positive semidefinite matrix, with orthonormal
/// vectors. `spacing` is a guess at the mean distance between its eigenvalues. Returns false if the
/// checks of count and residual keep failing.
bool solve_in_slices(const SparseMatrix& matrix, const FactorPattern& pattern, Index count,
                     double spacing, const SliceReceiver& receive);

}  // namespace taskdict
