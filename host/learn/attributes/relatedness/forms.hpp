// The three forms in which sᵢⱼ is stored.
#pragma once

#include <memory>

#include "core/targets.hpp"
#include "learn/attributes/relatedness/relatedness.hpp"

namespace taskdict {

/// sᵢⱼ = 1 where the labels, or the scores, are equal.
std::unique_ptr<Relatedness> relate_by_equality(const TargetSet& targets);

/// s = YSYᵀ, for the samples' label indicators Y and a symmetric S ≥ 0 over `targets.names`. An
/// empty `similarity` stands for the identity.
std::unique_ptr<Relatedness> relate_by_classes(const TargetSet& targets, Matrix<double> similarity);

struct RelatedPair {
  Index first = 0;
  Index second = 0;
  float weight = 1;
};

/// A pair that is given again, in either order, counts once with its largest weight. A sample
/// paired with itself counts for nothing.
std::unique_ptr<Relatedness> relate_by_pairs(Index samples, std::vector<RelatedPair> pairs);

/// A matrix whose rows are two sample numbers below `samples`, and a weight or else 1.
std::vector<RelatedPair> read_pairs(const std::string& source, Index samples);

/// Adds up the partial sums that threads left in the rows, in a fixed order.
inline std::vector<double> column_sums(const Matrix<double>& parts) {
  std::vector<double> sums(parts.cols());
  for (Index i = 0; i < parts.rows(); ++i) {
    for (Index k = 0; k < parts.cols(); ++k) sums[k] += parts(i, k);
  }
  return sums;
}

}  // namespace taskdict
