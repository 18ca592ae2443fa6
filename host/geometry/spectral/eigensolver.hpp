#pragma once

#include "geometry/spectral/laplacian.hpp"
#include "linalg/eigenpairs.hpp"

namespace taskdict {

/// The lowest `count` solutions of Lφ = λMφ, or all if there are fewer, with φᵀMφ = 1. Each φ lives
/// on one connected component, and each component's first eigenvalue is exactly 0. No eigenvalue
/// below the last is missing. The bits do not depend on the number of threads.
Eigenpairs lowest_eigenpairs(const Laplacian& laplacian, Index count);

}  // namespace taskdict
