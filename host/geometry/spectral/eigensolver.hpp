// The spectrum is cut into slices, whose eigenvalues the pivots of LDLᵀ factors count, and block
// Lanczos solves each. Spectra and ARPACK keep one basis for all pairs, whose orthogonalisation
// costs the square of its size. They work on one vector at a time, so that memory sets their speed.
// And their residuals cannot show that a copy of a repeated eigenvalue is missing.
#pragma once

#include "geometry/spectral/laplacian.hpp"
#include "linalg/eigenpairs.hpp"

namespace taskdict {

/// The lowest `count` solutions of Lφ = λMφ, or all if there are fewer, with φᵀMφ = 1. Each φ lives
/// on one connected component, and each component's first eigenvalue is exactly 0. No eigenvalue
/// below the last is missing. The bits do not depend on the number of threads.
Eigenpairs lowest_eigenpairs(const Laplacian& laplacian, Index count);

}  // namespace taskdict
