#pragma once

#include "contract/backend.hpp"
#include "core/checkpoint.hpp"
#include "core/matrix.hpp"
#include "core/progress.hpp"
#include "core/random.hpp"
#include "core/ranks.hpp"

namespace taskdict {

struct Clusters {
  Matrix<float> centres;
  double radius = 0;  ///< The root-mean-square distance from a sample to its centre.
};

/// Lloyd's algorithm from these centres. One that loses all its samples is reseeded. Each rank
/// gives its share of the samples.
Clusters k_means(Backend& backend, const Matrix<float>& samples, Matrix<float> centres,
                 Index iterations, Random random, Progress& progress,
                 Checkpoint& checkpoint = no_checkpoint(), Ranks& ranks = alone());

}  // namespace taskdict
