// Centring, scaling and projecting samples, in place.
#pragma once

#include <span>
#include <vector>

#include "contract/backend.hpp"
#include "core/matrix.hpp"

namespace taskdict {

/// How many samples go to a device at once, so that its memory does not grow with their number.
constexpr Index device_batch = 2048;

/// xⱼ ← (xⱼ − meanⱼ) / spreadⱼ, or 0 where the spread is 0. Both are one row.
struct Centring {
  Matrix<float> mean;
  Matrix<float> spread;
};

/// To unit mean square norm: by one spread for all columns or, given the widths of blocks, by one a
/// column, so that the blocks share the variance equally and so do the columns in each.
Centring fit_centring(const Matrix<float>& samples, std::span<const Index> standardised = {});

void centre(Matrix<float>& samples, const Matrix<float>& mean, const Matrix<float>& spread);

double mean_square_norm(const Matrix<float>& samples);

void scale_by(Matrix<float>& matrix, double factor);

/// Each sample's products with the rows of `directions`; in place if they are as many as columns.
Matrix<float> project(Backend& backend, Matrix<float> samples, const Matrix<float>& directions);

}  // namespace taskdict
