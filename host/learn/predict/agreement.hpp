// How well predictions agree with the truth, for the same samples in the same order. With no
// samples, each measure is 0.
#pragma once

#include <span>

#include "core/targets.hpp"

namespace taskdict {

/// The share of samples whose classes have the same name.
double accuracy(const TargetSet& predicted, const TargetSet& truth);

/// The accuracy under the best one-to-one matching of clusters to classes. Their numbers may
/// differ; the samples of a cluster that is left over are all wrong.
double matched_accuracy(const TargetSet& clusters, const TargetSet& truth);

/// 2 · right labels / (predicted labels + true labels), each counted over all samples, by name.
double label_f1(const TargetSet& predicted, const TargetSet& truth);

double root_mean_square_error(std::span<const float> predicted, std::span<const float> truth);

/// Spearman's: ties get their mean rank. It is 0 when one side is constant.
double rank_correlation(std::span<const float> predicted, std::span<const float> truth);

}  // namespace taskdict
