#pragma once

#include <vector>

namespace taskdict {

/// The θ with Σ max(0, v − θ) = total, given that it is at least `bound`. Those terms are the
/// projection of the values onto the simplex of that sum.
double simplex_threshold(std::vector<double> values, double total, double bound);

}  // namespace taskdict
