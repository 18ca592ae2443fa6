// Regression on a kernel, with every sample or with some as the landmarks.
#include "core/error.hpp"
#include "learn/preprocess/bands.hpp"
#include "learn/preprocess/columns.hpp"
#include "learn/preprocess/kernel.hpp"
#include "learn/preprocess/regression_solver.hpp"
#include "linalg/symmetric.hpp"

namespace taskdict {
namespace {

// The equations MW = KᵀY of a regression on landmarks, with M = KᵀK + ridge · Kₘₘ.
struct NormalEquations {
  Matrix<double> factor;  ///< L⁻¹, for M = LLᵀ.
  Matrix<double> right;   ///< KᵀY
};

// Equal landmarks make their kernel matrix singular, and float32 products a little indefinite.
constexpr double landmark_jitter = 1e-4;
// For each entry of K: the rounding of KᵀK in float64.
constexpr double gram_jitter = 1e-15;
// The spectral norm of its rounding in float32, in root mean square norms of its rows.
constexpr double single_jitter = 1e-6;
// A jitter e takes e · trace(M⁻¹) of the m degrees of freedom. It may take this share.
constexpr double most_lost_share = 0.02;

Matrix<double> precise_gram(const CauchyKernel& kernel, const Matrix<float>& samples,
                            Communicator& ranks) {
  Matrix<double> gram(kernel.levels().rows(), kernel.levels().rows());
  kernel.for_each_batch(
      samples, [&](Index, const Matrix<float>& batch) { add_gram(batch.cast<double>(), gram); });
  ranks.sum(gram.values());
  return gram;
}

// L⁻¹. Throws InputError, which blames this ridge, if M is not positive definite.
Matrix<double> inverse_factor(Matrix<double> system, double ridge) {
  if (!invert_factor(system)) {
    throw input_error("embedding.ridge: {} is too small for these samples; 0 chooses one", ridge);
  }
  return system;
}

// KᵀK is summed in float32 on the back end; or in float64 on the host, if that is cheap or M has
// directions too weak for float32. Advances the monitor once for each batch of samples.
NormalEquations normal_equations(const Matrix<float>& samples, const Matrix<float>& targets,
                                 const Matrix<float>& landmarks, Smoothing smoothing,
                                 const Run& run, const RowPartition& share) {
  Communicator& ranks = share.ranks();
  const Index order = landmarks.rows();
  const auto count = static_cast<double>(share.total());
  const bool tries_single = order > band_height;
  const CauchyKernel kernel(run.backend, landmarks, smoothing.bandwidth);
  const SparseTargets sparse(targets);
  GramSum single(run.backend, order);
  Matrix<double> right(order, targets.cols());
  Matrix<double> sums(order, 1);
  kernel.for_each_batch(samples, [&](Index first, const Matrix<float>& batch) {
    if (tries_single) single.add(batch);
    sparse.add(first, batch, right, sums);
    run.monitor.advance("regression");
  });
  ranks.sum(right.values());
  ranks.sum(sums.values());
  const Matrix<double>& levels = kernel.levels();
  const Matrix<double> totals(1, targets.cols(), share.pooled(column_means(targets)));
  multiply_into(levels.view(), totals.view(), {.scale = static_cast<float>(count), .keep = 1},
                right.view());

  // KᵀK = G + scᵀ + csᵀ + Nccᵀ, for the Gram matrix G and the sums s of K − c.
  const Matrix<double> penalty = kernel_matrix(landmarks, smoothing.bandwidth);
  const auto system_from = [&](Matrix<double> gram, double jitter) {
    parallel_for(order, [&](Index j) {
      for (Index k = 0; k <= j; ++k) {
        gram(j, k) += sums(j, 0) * levels(k, 0) + smoothing.ridge * penalty(j, k) +
                      levels(j, 0) * (sums(k, 0) + count * levels(k, 0));
      }
      gram(j, j) += smoothing.ridge * landmark_jitter + jitter;
    });
    return gram;
  };
  if (tries_single) {
    Matrix<double> gram = single.total(ranks);
    const double jitter = single_jitter * root_mean_square_row(gram);
    Matrix<double> factor = system_from(std::move(gram), jitter);
    if (invert_factor(factor) && jitter * squared_norm(factor.values()) <= most_lost_share * order)
      return {std::move(factor), std::move(right)};
  }
  return {
      inverse_factor(system_from(precise_gram(kernel, samples, ranks), gram_jitter * count * order),
                     smoothing.ridge),
      std::move(right)};
}

/// f = (K − c)ᵀW + cᵀW
class WeightedSum {
 public:
  WeightedSum(Backend& backend, const CauchyKernel& kernel, const Matrix<float>& weights)
      : backend_(backend),
        weights_(backend, weights.view()),
        at_levels_(product_of(kernel.levels(), weights.cast<double>(), {.a = Transpose::yes})
                       .cast<float>()) {}

  void write(const Matrix<float>& batch, View outputs) const {
    fill_from_device(backend_, outputs, [&](View target) {
      backend_.multiply(DeviceInput(backend_, batch.view()).view(), weights_.view(),
                        {.a = Transpose::yes}, target);
    });
    for (Index i = 0; i < outputs.rows; ++i) {
      for (Index c = 0; c < outputs.cols; ++c) outputs(i, c) += at_levels_(0, c);
    }
  }

 private:
  Backend& backend_;
  DeviceInput weights_;
  Matrix<float> at_levels_;
};

// Turns the output of a sample that is landmark j into that of the regression without this
// landmark, and returns its leverage there. A new sample is no landmark either, and at the peak of
// a kernel that only the other samples have weighted, the output would be wild. `factor` is L⁻¹,
// and `whitened` is L⁻¹k for the sample's kernel row k.
double drop_landmark(std::span<float> output, std::span<const double> whitened,
                     const Matrix<double>& factor, const Matrix<float>& weights, Index j) {
  double variance = 0;  // (M⁻¹)ⱼⱼ
  double coupling = 0;  // (M⁻¹k)ⱼ
  for (Index k = j; k < factor.rows(); ++k) {
    variance += factor(k, j) * factor(k, j);
    coupling += factor(k, j) * whitened[k];
  }
  for (Index c = 0; c < weights.cols(); ++c)
    output[c] -= static_cast<float>(coupling / variance * weights(j, c));
  return squared_norm(whitened) - coupling * coupling / variance;
}

}  // namespace

Regression regress_exactly(Matrix<float> samples, Matrix<double> targets, Smoothing smoothing,
                           Communicator& ranks, const CopyGroups& copies) {
  const RowPartition share(samples.rows(), ranks);
  samples = share.gather(std::move(samples));
  Matrix<double> system = kernel_matrix(samples, smoothing.bandwidth);
  for (Index i = 0; i < system.rows(); ++i) system(i, i) += smoothing.ridge;
  Regression result =
      solve_for_samples(inverse_factor(std::move(system), smoothing.ridge),
                        share.gather(std::move(targets)), smoothing.ridge, share, copies);
  result.landmarks = std::move(samples);
  return result;
}

// The leverages need M, so the kernel's values are computed twice.
Regression regress_on_landmarks(const Matrix<float>& samples, const Matrix<float>& targets,
                                std::span<const Index> landmarks, Smoothing smoothing,
                                const Run& run, const CopyGroups& copies) {
  const RowPartition share(samples.rows(), run.ranks);
  Regression result{share.select_rows(samples, landmarks), {}, {}};
  const Matrix<float>& points = result.landmarks;
  const NormalEquations equations =
      normal_equations(samples, targets, points, smoothing, run, share);
  const Matrix<double>& factor = equations.factor;
  result.weights = solve_with(factor, equations.right).cast<float>();
  result.left_out = {samples.rows(), targets.cols()};

  const CauchyKernel kernel(run.backend, points, smoothing.bandwidth);
  const WeightedSum outputs(run.backend, kernel, result.weights);
  const LowerTriangle triangle(run.backend, factor.cast<float>());
  const Matrix<double> whitened_levels = product_of(factor, kernel.levels());
  Matrix<float> by_sample(std::min(device_batch, samples.rows()), points.rows());
  kernel.for_each_batch(samples, [&](Index first, const Matrix<float>& batch) {
    outputs.write(batch, result.left_out.view().slice(first, batch.cols()));
    transpose_into(triangle.times(batch).view(), by_sample.view());
    parallel_for(batch.cols(), [&](Index i) {
      std::vector<double> whitened(points.rows());
      std::ranges::transform(by_sample.row(i), whitened_levels.values(), whitened.begin(),
                             std::plus());
      const std::span<float> output = result.left_out.row(first + i);
      const Index sample = share.first() + first + i;
      if (copies.size(sample) > 1)
        return leave_out(output, copies.sum(sample), squared_norm(whitened), copies.size(sample));
      const auto own = std::ranges::equal_range(landmarks, sample);
      const double leverage = own.empty() ? squared_norm(whitened)
                                          : drop_landmark(output, whitened, factor, result.weights,
                                                          own.begin() - landmarks.begin());
      leave_out(output, targets.row(first + i), leverage, 1);
    });
    run.monitor.advance("leave-one-out outputs");
  });
  return result;
}

Index landmark_steps(Index samples) {
  return 2 * block_count(samples, device_batch);
}

Matrix<float> regression_outputs(Backend& backend, ConstView samples,
                                 const Matrix<float>& landmarks, const Matrix<float>& weights,
                                 double bandwidth) {
  const CauchyKernel kernel(backend, landmarks, bandwidth);
  const WeightedSum sum(backend, kernel, weights);
  Matrix<float> outputs(samples.rows, weights.cols());
  kernel.for_each_batch(samples, [&](Index first, const Matrix<float>& batch) {
    sum.write(batch, outputs.view().slice(first, batch.cols()));
  });
  return outputs;
}

}  // namespace taskdict
