// What the regressions on a kernel and on terms share.
#pragma once

#include "learn/preprocess/regression.hpp"
#include "linalg/algebra.hpp"
#include "linalg/vectors.hpp"

namespace taskdict {

/// Y is the least entry of each column, plus a rest in which labels leave few entries.
class SparseTargets {
 public:
  explicit SparseTargets(const Matrix<float>& targets) : floor_(1, targets.cols()) {
    if (targets.rows() > 0) std::ranges::copy(targets.row(0), floor_.data());
    for (Index i = 0; i < targets.rows(); ++i) {
      for (Index c = 0; c < targets.cols(); ++c)
        floor_(0, c) = std::min<double>(floor_(0, c), targets(i, c));
    }
    for (Index i = 0; i < targets.rows(); ++i) {
      for (Index c = 0; c < targets.cols(); ++c) {
        if (targets(i, c) > floor_(0, c)) rest_.push_back({i, c, targets(i, c) - floor_(0, c)});
      }
    }
  }

  /// right += (K − c)ᵀY and sums += (K − c)ᵀ1, for the batch that starts at sample `first`.
  void add(Index first, const Matrix<float>& batch, Matrix<double>& right,
           Matrix<double>& sums) const {
    const std::span own(std::ranges::lower_bound(rest_, first, {}, &Entry::sample),
                        std::ranges::lower_bound(rest_, first + batch.cols(), {}, &Entry::sample));
    parallel_for(batch.rows(), [&](Index j) {
      const double sum = std::reduce(batch.row(j).begin(), batch.row(j).end(), 0.0,
                                     std::plus<double>());  // NOLINT(*-transparent-functors)
      sums(j, 0) += sum;
      for (Index c = 0; c < right.cols(); ++c) right(j, c) += sum * floor_(0, c);
      for (const auto& [i, c, value] : own) right(j, c) += batch(j, i - first) * value;
    });
  }

 private:
  struct Entry {
    Index sample;
    Index column;
    double value;
  };

  Matrix<double> floor_;
  std::vector<Entry> rest_;
};

/// From the lower triangle.
double root_mean_square_row(const Matrix<double>& symmetric);

/// M⁻¹ · right, from L⁻¹.
Matrix<double> solve_with(const Matrix<double>& factor, const Matrix<double>& right);

/// Turns the output f of m equal samples into (f − h·Σy) / (1 − mh), that of the regression without
/// their targets. The leverage is h = kᵀM⁻¹k = ‖L⁻¹k‖².
template <class T, class Sum>
void leave_out(std::span<T> output, std::span<const Sum> target_sum, double leverage, Index copies,
               double least_rest = 1e-9) {
  const double rest = std::max(1 - static_cast<double>(copies) * leverage, least_rest);
  for (std::size_t c = 0; c < output.size(); ++c) {
    output[c] = static_cast<T>((output[c] - leverage * target_sum[c]) / rest);
  }
}

/// With M = K + ridge · I = LLᵀ and W = M⁻¹Y, leaving out sample i gives yᵢ − wᵢ / (M⁻¹)ᵢᵢ.
/// `factor` is L⁻¹, and the `targets` are those of all ranks.
Regression solve_for_samples(const Matrix<double>& factor, const Matrix<double>& targets,
                             double ridge, const RowPartition& share, const CopyGroups& copies);

}  // namespace taskdict
