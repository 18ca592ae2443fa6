// Predictors that name the nearest of some centres. They are linear, since the centre m nearest to
// x has the largest m · x − ½‖m‖². Both return maps from codes.
#pragma once

#include "prediction/axes.hpp"
#include "prediction/predictor.hpp"

namespace taskdict {

/// The centres are the means of each class's samples, rather than of their reconstructions.
LinearMap fit_class_means(const CodedSamples& coded, const Targets& targets);

/// Of the tightest of several k-means clusterings. Throws InputError if the points are too few.
Matrix<float> cluster_centres(const Matrix<float>& points, Index clusters, Random random);

/// The centres are those of the reconstructions' clusters.
LinearMap fit_clusters(const Axes& axes, const Bits& codes, Index clusters, Random random);

}  // namespace taskdict
