// PCA and whitening, each by the cheapest way for the size of the samples.
#pragma once

#include "contract/backend.hpp"
#include "core/matrix.hpp"
#include "core/random.hpp"
#include "core/share.hpp"
#include "preprocessing/options.hpp"

namespace taskdict {

/// Projects the centred `samples`, and returns the rows that it multiplied them by.
Matrix<float> project_on_components(Backend& backend, Matrix<float>& samples,
                                    const PreprocessOptions& options, Random random,
                                    const Share& share);

}  // namespace taskdict
