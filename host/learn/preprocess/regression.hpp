// Ridge regression: f minimises Σᵢ ‖yᵢ − f(xᵢ)‖² + ridge · ‖f‖². It is Σⱼ k(x, landmarkⱼ) wⱼ for a
// kernel, and Σⱼ φⱼ(x) wⱼ for given terms φ.
#pragma once

#include "contract/backend.hpp"
#include "core/row_partition.hpp"
#include "core/run.hpp"
#include "core/targets.hpp"
#include "taskdict/matrix.hpp"

namespace taskdict {

struct Smoothing {
  double bandwidth = 0;
  double ridge = 0;
};

struct Regression {
  Matrix<float> landmarks;
  Matrix<float> weights;  ///< A row for each landmark or term.
  /// For each of this rank's samples, what the regression gives without it, as a sample or as a
  /// landmark.
  Matrix<float> left_out;
};

/// Samples with equal features, which must be left out together: each would give away the others'
/// targets.
class CopyGroups {
 public:
  CopyGroups() = default;
  /// `firsts` is from `first_copies`, and `targets` are this rank's rows of Y.
  CopyGroups(std::span<const Index> firsts, const Matrix<float>& targets,
             const RowPartition& share);

  /// m, for a row number over all ranks: 1 for a sample without copies.
  Index size(Index sample) const {
    return groups_.empty() || groups_[sample] < 0 ? 1 : sizes_[groups_[sample]];
  }
  /// The first sample that is equal to this one.
  Index first(Index sample) const { return firsts_.empty() ? sample : firsts_[sample]; }
  /// Σy over its group, if m > 1.
  std::span<const double> sum(Index sample) const { return sums_.row(groups_[sample]); }

 private:
  std::vector<Index> firsts_;
  std::vector<Index> groups_;
  std::vector<Index> sizes_;
  Matrix<double> sums_;
};

/// Y, of unit mean square norm.
Matrix<float> centred_targets(const TargetSet& targets, Communicator& ranks = alone());

/// With every sample a landmark, so every rank gets them all.
Regression regress_exactly(Matrix<float> samples, Matrix<double> targets, Smoothing smoothing,
                           Communicator& ranks = alone(), const CopyGroups& copies = {});

/// The subset of regressors: every sample counts in the loss. `landmarks` are row numbers over all
/// ranks, in rising order. Advances the monitor by `landmark_steps`.
Regression regress_on_landmarks(const Matrix<float>& samples, const Matrix<float>& targets,
                                std::span<const Index> landmarks, Smoothing smoothing,
                                const Run& run, const CopyGroups& copies = {});
Index landmark_steps(Index samples);

/// terms(first, count) has a row for each centred term, and a column for each of those of this
/// rank's samples.
using TermSource = std::function<Matrix<float>(Index first, Index count)>;

/// The intercept is 0, since the targets are centred too. But it is fitted anew for each sample
/// that is left out: without it, that sample and its target would be minus the sums of the others.
///
/// Solves for the samples if they are no more than the terms, and otherwise for the terms, of which
/// it then shrinks those that fit only noise. The ridge is raised to what float32 needs. Advances
/// the monitor by `landmark_steps`.
Regression regress_on_terms(const TermSource& terms, const Matrix<float>& targets, double ridge,
                            const Run& run, const CopyGroups& copies = {});

/// The same for one process, from a kernel matrix that was summed in float32.
Regression regress_on_kernel(const Matrix<double>& kernel, const Matrix<double>& targets,
                             double ridge);

/// f at each sample.
Matrix<float> regression_outputs(Backend& backend, ConstView samples,
                                 const Matrix<float>& landmarks, const Matrix<float>& weights,
                                 double bandwidth);

}  // namespace taskdict
