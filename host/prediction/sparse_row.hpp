// One sample against the SVM's weights, which have a row for each feature and a column for each
// class. Both operations run along those rows, and skip the features that are 0.
#pragma once

#include "core/bits.hpp"

namespace taskdict {

struct ClassAmount {
  int label;
  float amount;
};

/// The weights have a multiple of this many columns, so that loops over them have no remainder.
constexpr Index class_lanes = 8;

class SparseRow {
 public:
  void load(const Bits& codes, Index i);
  void load(const Matrix<float>& features, Index i);

  double squared_norm() const { return squared_norm_; }
  /// Wᵀz, valid until the next call.
  std::span<float> scores(const Matrix<float>& weights);
  /// w_c += amount · z, for each of these distinct classes.
  void add_to(Matrix<float>& weights, std::span<const ClassAmount> changes);

 private:
  std::vector<int> features_;
  std::vector<float> values_;
  double squared_norm_ = 0;
  std::vector<float> by_class_;
};

}  // namespace taskdict
