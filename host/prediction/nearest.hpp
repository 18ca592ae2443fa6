// Predictors that name the nearest of some centres. They are linear, since the centre m nearest to
// x has the largest m · x − ½‖m‖². Both return maps from codes.
#pragma once

#include "prediction/axes.hpp"
#include "prediction/predictor.hpp"

namespace taskdict {

/// The centres are the means of each class's samples, rather than of their reconstructions.
LinearMap fit_class_means(const CodedSamples& coded, const Targets& targets);

/// The centres are those of the tightest of several k-means clusterings of the reconstructions.
LinearMap fit_clusters(const Axes& axes, const Bits& codes, Index clusters, Random random);

}  // namespace taskdict
