#pragma once

#include "core/random.hpp"
#include "preprocessing/regression.hpp"

namespace taskdict {

/// Fills in the zeros of `given` with what has the least leave-one-out error on a subsample. The
/// samples have about unit variance in all, and the targets are centred.
Smoothing choose_smoothing(const Matrix<float>& samples, const Matrix<double>& targets,
                           Smoothing given, Random random);

/// At most `most` of the numbers 0 … count − 1, in rising order.
std::vector<Index> draw_subset(Index count, Index most, Random random);

}  // namespace taskdict
