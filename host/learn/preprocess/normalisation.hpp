#pragma once

#include <vector>

#include "learn/preprocess/options.hpp"
#include "taskdict/matrix.hpp"

namespace taskdict {

/// Throws InputError unless they add up to `columns`.
std::vector<Index> block_widths(const PreprocessOptions& options, Index columns);

/// The normalisations that see one sample at a time. A block of zeros stays as it is.
void normalise_blocks(Matrix<float>& features, const PreprocessOptions& options);

}  // namespace taskdict
