// Normalising, centring, scaling and projecting samples, in place. Here and in the other steps, a
// function that takes `ranks` is called by all of them, each with its share of the samples.
#pragma once

#include <span>
#include <vector>

#include "contract/backend.hpp"
#include "core/communicator.hpp"
#include "learn/preprocess/options.hpp"
#include "taskdict/matrix.hpp"

namespace taskdict {

/// Throws InputError unless they add up to `columns`.
std::vector<Index> block_widths(const PreprocessOptions& options, Index columns);

/// The normalisations that see one sample at a time. A block of zeros stays as it is.
void normalise_blocks(Matrix<float>& features, const PreprocessOptions& options);

/// How many samples go to a device at once, so that its memory does not grow with their number.
constexpr Index device_batch = 2048;

/// xⱼ ← (xⱼ − meanⱼ) / spreadⱼ, or 0 where the spread is 0. Both are one row.
struct Centring {
  Matrix<float> mean;
  Matrix<float> spread;
};

/// To unit mean square norm: by one spread for all columns or, given the widths of blocks, by one a
/// column, so that the blocks share the variance equally and so do the columns in each.
Centring fit_centring(const Matrix<float>& samples, std::span<const Index> standardised = {},
                      Communicator& ranks = alone());

void centre(Matrix<float>& samples, ConstView mean, ConstView spread);

double mean_square_norm(const Matrix<float>& samples, Communicator& ranks = alone());

void scale_by(Matrix<float>& matrix, double factor);

/// Each sample's products with the rows of `directions`; in place if they are as many as columns.
Matrix<float> project(Backend& backend, Matrix<float> samples, ConstView directions);

}  // namespace taskdict
