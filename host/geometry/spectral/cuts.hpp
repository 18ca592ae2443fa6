#pragma once

#include <vector>

#include "linalg/sparse/factor_pattern.hpp"

namespace taskdict {

struct Cut {
  double at;
  Index below;  ///< How many eigenvalues, by the inertia of A − at·I.
};

/// Rising cuts from just under 0 to the first with `count` eigenvalues below it, which part the
/// spectrum into slices of about equal work. Some slices may be empty. `spacing` is a guess at the
/// mean distance between eigenvalues, and each `attempt` gives other cuts.
std::vector<Cut> cut_spectrum(const SparseMatrix& matrix, const FactorPattern& pattern, Index count,
                              double spacing, int attempt);

}  // namespace taskdict
