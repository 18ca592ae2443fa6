#include "learn/preprocess/regression.hpp"

#include "learn/preprocess/bands.hpp"
#include "learn/preprocess/columns.hpp"
#include "learn/preprocess/kernel.hpp"
#include "learn/preprocess/normal_equations.hpp"
#include "linalg/algebra.hpp"
#include "linalg/vectors.hpp"

namespace taskdict {
namespace {

// M⁻¹ · right, from L⁻¹.
Matrix<double> solve_with(const Matrix<double>& factor, const Matrix<double>& right) {
  return product_of(factor, product_of(factor, right), {.a = Transpose::yes});
}

/// f = (K − c)ᵀW + cᵀW
class WeightedSum {
 public:
  WeightedSum(Backend& backend, const Kernel& kernel, const Matrix<float>& weights)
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

// Turns a sample's output f into (f − h·y) / (1 − h), that of the regression without its target.
// The leverage is h = kᵀM⁻¹k = ‖L⁻¹k‖².
void leave_out(std::span<float> output, std::span<const float> target, double leverage) {
  const double rest = std::max(1 - leverage, 1e-9);
  for (std::size_t c = 0; c < output.size(); ++c) {
    output[c] = static_cast<float>((output[c] - leverage * target[c]) / rest);
  }
}

}  // namespace

Matrix<float> centred_targets(const TargetSet& targets, Communicator& ranks) {
  Matrix<float> matrix = targets.matrix();
  const Centring centring = fit_centring(matrix, {}, ranks);
  centre(matrix, centring.mean, centring.spread);
  return matrix;
}

// With M = K + ridge · I and W = M⁻¹Y, leaving out sample i gives yᵢ − wᵢ / (M⁻¹)ᵢᵢ.
Regression regress_exactly(Matrix<float> samples, Matrix<double> targets, Smoothing smoothing,
                           Communicator& ranks) {
  const RowPartition share(samples.rows(), ranks);
  samples = share.gather(std::move(samples));
  targets = share.gather(std::move(targets));
  const Index count = samples.rows();
  Matrix<double> system = kernel_matrix(samples, smoothing.bandwidth);
  for (Index i = 0; i < count; ++i) system(i, i) += smoothing.ridge;
  const Matrix<double> factor = inverse_factor(std::move(system), smoothing.ridge);
  const Matrix<double> weights = solve_with(factor, targets);

  std::vector<double> diagonal(count);
  for (Index i = 0; i < count; ++i) {
    for (Index j = 0; j <= i; ++j) diagonal[j] += factor(i, j) * factor(i, j);
  }
  Matrix<float> left_out(share.count(), targets.cols());
  for (const Index i : share.rows()) {
    for (Index c = 0; c < targets.cols(); ++c) {
      left_out(i - share.first(), c) =
          static_cast<float>(targets(i, c) - weights(i, c) / diagonal[i]);
    }
  }
  return {std::move(samples), weights.cast<float>(), std::move(left_out)};
}

// The leverages need M, so the kernel's values are computed twice.
Regression regress_on_landmarks(const Matrix<float>& samples, const Matrix<float>& targets,
                                std::span<const Index> landmarks, Smoothing smoothing,
                                const Run& run) {
  const RowPartition share(samples.rows(), run.ranks);
  Regression result{share.select_rows(samples, landmarks), {}, {}};
  const Matrix<float>& points = result.landmarks;
  const NormalEquations equations =
      normal_equations(samples, targets, points, smoothing, run, share);
  const Matrix<double>& factor = equations.factor;
  result.weights = solve_with(factor, equations.right).cast<float>();
  result.left_out = {samples.rows(), targets.cols()};

  const Kernel kernel(run.backend, points, smoothing.bandwidth);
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
      const auto own = std::ranges::equal_range(landmarks, share.first() + first + i);
      const double leverage = own.empty() ? squared_norm(whitened)
                                          : drop_landmark(output, whitened, factor, result.weights,
                                                          own.begin() - landmarks.begin());
      leave_out(output, targets.row(first + i), leverage);
    });
    run.monitor.advance("leave-one-out outputs");
  });
  return result;
}

Index landmark_steps(Index samples) {
  return 2 * block_count(samples, device_batch);
}

Matrix<float> regression_outputs(Backend& backend, const Matrix<float>& samples,
                                 const Matrix<float>& landmarks, const Matrix<float>& weights,
                                 double bandwidth) {
  const Kernel kernel(backend, landmarks, bandwidth);
  const WeightedSum sum(backend, kernel, weights);
  Matrix<float> outputs(samples.rows(), weights.cols());
  kernel.for_each_batch(samples, [&](Index first, const Matrix<float>& batch) {
    sum.write(batch, outputs.view().slice(first, batch.cols()));
  });
  return outputs;
}

}  // namespace taskdict
