// Classifiers from the classes' means. Both return maps from codes.
#pragma once

#include "learn/predict/axes.hpp"
#include "learn/predict/predictor.hpp"

namespace taskdict {

/// The class whose mean sample is nearest to the reconstruction.
LinearMap fit_class_means(const CodedSamples& coded, const TargetSet& targets);

/// The class whose mean reconstruction is nearest, with less weight on directions in which classes
/// spread. That is linear discriminant analysis, which few samples a class shrink to plain
/// distances.
LinearMap fit_discriminant(const Axes& axes, const Bits& codes, const TargetSet& targets);

}  // namespace taskdict
