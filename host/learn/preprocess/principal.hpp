// Principal components of centred samples.
#pragma once

#include <vector>

#include "contract/backend.hpp"
#include "core/communicator.hpp"
#include "core/random.hpp"
#include "core/row_partition.hpp"
#include "learn/preprocess/options.hpp"
#include "taskdict/matrix.hpp"

namespace taskdict {

/// In falling order of variance, and without those whose variance is only rounding.
struct Components {
  std::vector<double> variances;
  Matrix<float> directions;  ///< Orthonormal rows.
};

/// The first `most`, exactly, in O(ND · min(N, D)). With N < D every rank gets all the samples,
/// which are then smaller than their covariance.
Components principal_components(const Matrix<float>& samples, Index most,
                                Communicator& ranks = alone());

/// The first `most`, by subspace iteration in O(ND · most). Directions of nearly equal variance may
/// come out mixed.
Components leading_components(Backend& backend, const Matrix<float>& samples, Index most,
                              Random random, Communicator& ranks = alone());

/// The first `most`, by the cheaper of those ways. The samples are left as they are.
Components components_of(Backend& backend, Matrix<float>& samples, Index most, Random random,
                         const RowPartition& share);

/// The directions, each divided by √(its variance + ridge · mean variance).
Matrix<float> whitened_directions(Components components, double ridge);

/// B such that x − BᵀBx is x with each component divided by √(1 + its variance / ridge): whitening
/// that leaves all other directions as they are.
Matrix<float> damping_directions(Components components, double ridge);
void damp(Matrix<float>& samples, const Matrix<float>& directions);

/// PCA and whitening, each by the cheapest way for the size of the samples. Projects the centred
/// `samples`, and returns the rows that it multiplied them by.
Matrix<float> project_on_components(Backend& backend, Matrix<float>& samples,
                                    const PreprocessOptions& options, Random random,
                                    const RowPartition& share);

}  // namespace taskdict
