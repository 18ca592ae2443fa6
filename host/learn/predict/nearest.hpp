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

// The three below return maps from codes.

/// The centres are those of the reconstructions' clusters.
LinearMap fit_clusters(const PrincipalAxes& axes, const Bits& codes, Index clusters, Random random);

/// The class whose mean sample is nearest to the reconstruction.
LinearMap fit_class_means(const CodedSamples& coded, const TargetSet& targets);

/// The class whose mean reconstruction is nearest, with less weight on directions in which classes
/// spread. That is linear discriminant analysis, which few samples a class shrink to plain
/// distances. The means are those of the `real_codes` of `CodedSamples`, if there are any.
LinearMap fit_discriminant(const PrincipalAxes& axes, const Bits& codes, const TargetSet& targets,
                           ConstView real_codes = {});

}  // namespace taskdict
