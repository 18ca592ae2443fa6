// Probabilities from a predictor's outputs o, by temperature scaling (Guo et al. 2017): softmax(o /
// T) for classes, and sigmoid((o − ½) / T) for each label of a set. They never change an answer.
#pragma once

#include "learn/predict/predictor.hpp"

namespace taskdict {

/// Samples × names. The predictor has a temperature.
Matrix<float> probabilities(const Predictor& predictor, const Bits& codes);

/// The T at which answers are as sure as they are right, from the outputs for samples that were not
/// fitted to their `targets`.
double best_temperature(const Matrix<float>& outputs, const TargetSet& targets);

/// The same for a predictor that `fit_predictor` gave for these arguments. Where so few samples
/// would make it too sure, others are fitted to three quarters of them, and judged on the rest. 0
/// for scores and clusters.
double fit_temperature(const Predictor& predictor, const CodedSamples& coded,
                       const TargetSet& targets, const PredictorOptions& options, Random random);
/// For one that was not fitted to the codes.
double fit_temperature(const Predictor& predictor, const Bits& codes, const TargetSet& targets,
                       Random random);

}  // namespace taskdict
