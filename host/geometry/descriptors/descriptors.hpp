#pragma once

#include <span>

#include "geometry/options.hpp"
#include "taskdict/matrix.hpp"

namespace taskdict {

/// A row of unit norm for each vertex. The eigenvalues rise; the eigenvectors are one a row, and
/// may share any factor. Where a descriptor vanishes, all its entries are made equal.
Matrix<float> spectral_descriptors(std::span<const double> eigenvalues,
                                   const Matrix<float>& eigenvectors,
                                   const DescriptorOptions& options);

}  // namespace taskdict
