#pragma once

#include "core/matrix.hpp"
#include "core/random.hpp"

namespace taskdict {

/// Draws `count` samples, each in proportion to its need. After a draw, every need is capped at the
/// squared distance to that sample, so that the next draw lands elsewhere.
Matrix<float> draw_seeds(const Matrix<float>& samples, std::vector<double> needs, Index count,
                         Random& random);

/// `count` rows of `samples` that lie far apart, by the seeding of k-means++.
Matrix<float> spread_seeds(const Matrix<float>& samples, Index count, Random& random);

}  // namespace taskdict
