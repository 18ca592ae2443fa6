#pragma once

#include "baselines/baselines.hpp"
#include "linalg/algebra.hpp"
#include "support/support.hpp"

namespace taskdict {

/// Centred samples of the classes in turn, each a row of `centres` plus standard normal noise.
inline LabelledSamples around(const Matrix<float>& centres, Index count, Random& random) {
  LabelledSamples set{random_matrix(count, centres.cols(), random), {TargetKind::classes}};
  for (Index c = 0; c < centres.rows(); ++c) set.targets.names.push_back(fmt::format("c{}", c));
  for (Index i = 0; i < count; ++i) {
    const int c = static_cast<int>(i % centres.rows());
    set.targets.labels.push_back({c});
    for (Index j = 0; j < centres.cols(); ++j) set.samples(i, j) += centres(c, j);
  }
  subtract_from_rows(set.samples, column_means(set.samples));
  return set;
}

inline Matrix<float> identity_matrix(Index order) {
  Matrix<float> identity(order, order);
  for (Index k = 0; k < order; ++k) identity(k, k) = 1;
  return identity;
}

}  // namespace taskdict
