#pragma once

#include "contract/backend.hpp"
#include "core/checkpoint.hpp"
#include "core/communicator.hpp"
#include "core/random.hpp"
#include "core/run.hpp"
#include "taskdict/matrix.hpp"

namespace taskdict {

struct Clusters {
  Matrix<float> centres;
  double radius = 0;  ///< The root-mean-square distance from a sample to its centre.
};

/// Lloyd's algorithm from these centres. One that loses all its samples is reseeded. Each rank
/// gives its share of the samples.
Clusters k_means(Backend& backend, const Matrix<float>& samples, Matrix<float> centres,
                 Index iterations, Random random, Monitor& progress,
                 Checkpoint& checkpoint = no_checkpoint(), Communicator& ranks = alone());

}  // namespace taskdict
