// Predictors that name the nearest of some centres. They are linear, since the centre m nearest to
// x has the largest m · x − ½‖m‖².
#pragma once

#include "learn/predict/axes.hpp"
#include "learn/predict/predictor.hpp"

namespace taskdict {

/// The largest output is that of the nearest row.
LinearMap nearest_centre(const Matrix<double>& centres);

/// Of the tightest of several k-means clusterings. Throws InputError if the points are too few.
Matrix<float> cluster_centres(const Matrix<float>& points, Index clusters, Random random);

/// The centres are those of the reconstructions' clusters. The map is from codes.
LinearMap fit_clusters(const Axes& axes, const Bits& codes, Index clusters, Random random);

}  // namespace taskdict
