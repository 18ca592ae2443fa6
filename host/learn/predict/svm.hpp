// The multi-class linear SVM of Crammer and Singer, with no bias:
//   minimise ‖W‖² + γ Σᵢ max(0, 1 + max_{c ≠ yᵢ} w_c · zᵢ − w_{yᵢ} · zᵢ).
#pragma once

#include "core/bits.hpp"
#include "core/random.hpp"

namespace taskdict {

struct ClassAmount {
  int label;
  float amount;
};

struct SvmOptions {
  double gamma = 1;
  Index epochs = 200;       ///< At most.
  double tolerance = 1e-3;  ///< On the duality gap, relative to the objective.
};

/// Dual coordinate descent. Each `fit` starts from the dual variables of the last, so the samples
/// keep their labels from call to call, while their features and the number of those may change.
class Svm {
 public:
  Svm(std::vector<int> labels, Index classes);

  /// W, with a row for each feature and a column for each class. If the epochs run out, it is the
  /// mean over the last one, and its objective may be above that of the W before, or of W = 0.
  Matrix<float> fit(const Bits& codes, const SvmOptions& options, Random random);
  Matrix<float> fit(const Matrix<float>& features, const SvmOptions& options, Random random);

  /// For each sample, the dual variables that are above 0: all that one `fit` hands to the next.
  using AllDuals = std::vector<std::vector<ClassAmount>>;
  const AllDuals& duals() const { return duals_; }
  void set_duals(AllDuals duals) { duals_ = std::move(duals); }

 private:
  std::vector<int> labels_;
  Index classes_;
  AllDuals duals_;
};

/// Σᵢ of the hinge, without γ.
double total_hinge(const Bits& codes, std::span<const int> labels, const Matrix<float>& classifier);

}  // namespace taskdict
