// PCA and whitening, each by the cheapest way for the size of the samples.
#pragma once

#include "contract/backend.hpp"
#include "core/random.hpp"
#include "core/row_partition.hpp"
#include "learn/preprocess/options.hpp"
#include "taskdict/matrix.hpp"

namespace taskdict {

/// Projects the centred `samples`, and returns the rows that it multiplied them by.
Matrix<float> project_on_components(Backend& backend, Matrix<float>& samples,
                                    const PreprocessOptions& options, Random random,
                                    const RowPartition& share);

}  // namespace taskdict
