#include "preprocessing/regression.hpp"

#include "core/algebra.hpp"
#include "core/error.hpp"
#include "core/vectors.hpp"
#include "preprocessing/columns.hpp"
#include "preprocessing/kernel.hpp"
#include "preprocessing/symmetric.hpp"

namespace taskdict {
namespace {

// Equal landmarks make their kernel matrix singular, and float32 products a little indefinite.
constexpr double landmark_jitter = 1e-4;
// For each entry of K: the rounding of KᵀK.
constexpr double gram_jitter = 1e-15;

// M⁻¹ · right, leaving L⁻¹ in place of M = LLᵀ.
Matrix<double> solve_keeping_factor(Matrix<double>& system, const Matrix<double>& right,
                                    double ridge) {
  if (!invert_factor(system)) {
    throw InputError("embedding.ridge: {} is too small for these samples; 0 chooses one", ridge);
  }
  return product_of(system, product_of(system, right), {.a = Transpose::yes});
}

// Runs task(first, K) on the kernel rows of one batch after another.
template <class Task>
void for_each_batch(const Kernel& kernel, const Matrix<float>& samples, const Task& task) {
  for (Index first = 0; first < samples.rows(); first += Kernel::batch) {
    const Index count = std::min(Kernel::batch, samples.rows() - first);
    task(first, kernel.rows(samples.view().slice(first, count)));
  }
}

// Turns the output of a sample that is landmark j into that of the regression without this
// landmark, and returns its leverage there. A new sample is no landmark either, and at the peak of
// a kernel that only the other samples have weighted, the output would be wild. `factor` is L⁻¹,
// and `whitened` is L⁻¹k for the sample's kernel row k.
double drop_landmark(std::span<double> output, std::span<const double> whitened,
                     const Matrix<double>& factor, const Matrix<double>& weights, Index j) {
  double variance = 0;  // (M⁻¹)ⱼⱼ
  double coupling = 0;  // (M⁻¹k)ⱼ
  for (Index k = j; k < factor.rows(); ++k) {
    variance += factor(k, j) * factor(k, j);
    coupling += factor(k, j) * whitened[k];
  }
  for (Index c = 0; c < weights.cols(); ++c) output[c] -= coupling / variance * weights(j, c);
  return squared_norm(whitened) - coupling * coupling / variance;
}

// Turns a sample's output f into (f − h·y) / (1 − h), that of the regression without its target.
// The leverage is h = kᵀM⁻¹k = ‖L⁻¹k‖².
void leave_out(std::span<double> output, std::span<const double> target, double leverage) {
  const double rest = std::max(1 - leverage, 1e-9);
  for (std::size_t c = 0; c < output.size(); ++c) {
    output[c] = (output[c] - leverage * target[c]) / rest;
  }
}

}  // namespace

Matrix<double> centred_targets(const Targets& targets) {
  Matrix<float> matrix = targets.matrix();
  const Centring centring = fit_centring(matrix);
  centre(matrix, centring.mean, centring.spread);
  return matrix.cast<double>();
}

// With M = K + ridge · I and W = M⁻¹Y, leaving out sample i gives yᵢ − wᵢ / (M⁻¹)ᵢᵢ.
Regression regress_exactly(const Matrix<float>& samples, const Matrix<double>& targets,
                           Smoothing smoothing) {
  const Index count = samples.rows();
  Matrix<double> system = Kernel(samples, smoothing.bandwidth).rows(samples.view());
  for (Index i = 0; i < count; ++i) system(i, i) += smoothing.ridge;
  const Matrix<double> weights = solve_keeping_factor(system, targets, smoothing.ridge);

  std::vector<double> diagonal(count);
  for (Index i = 0; i < count; ++i) {
    for (Index j = 0; j <= i; ++j) diagonal[j] += system(i, j) * system(i, j);
  }
  Matrix<float> left_out(count, targets.cols());
  for (Index i = 0; i < count; ++i) {
    for (Index c = 0; c < targets.cols(); ++c) {
      left_out(i, c) = static_cast<float>(targets(i, c) - weights(i, c) / diagonal[i]);
    }
  }
  return {weights.cast<float>(), std::move(left_out)};
}

// W = M⁻¹KᵀY, with M = KᵀK + ridge · (the landmarks' own kernel matrix). The leverages need M, so
// the kernel rows are computed twice.
Regression regress_on_landmarks(const Matrix<float>& samples, const Matrix<double>& targets,
                                std::span<const Index> landmarks, Smoothing smoothing,
                                Progress& progress) {
  const Matrix<float> points = samples.select_rows(landmarks);
  const Kernel kernel(points, smoothing.bandwidth);
  Matrix<double> system = kernel.rows(points.view());
  for (double& entry : system.values()) entry *= smoothing.ridge;
  const double jitter = smoothing.ridge * landmark_jitter +
                        gram_jitter * static_cast<double>(samples.rows() * points.rows());
  for (Index j = 0; j < points.rows(); ++j) system(j, j) += jitter;

  Matrix<double> right(points.rows(), targets.cols());
  for_each_batch(kernel, samples, [&](Index first, const Matrix<double>& rows) {
    add_gram(rows, system);
    multiply_into(rows.view(), targets.view().slice(first, rows.rows()),
                  {.a = Transpose::yes, .keep = 1}, right.view());
    progress.advance("regression");
  });
  const Matrix<double> weights = solve_keeping_factor(system, right, smoothing.ridge);

  Matrix<float> left_out(samples.rows(), targets.cols());
  Index next = 0;
  for_each_batch(kernel, samples, [&](Index first, Matrix<double> rows) {
    Matrix<double> outputs = product_of(rows, weights);
    multiply_rows(system, rows);
    for (Index i = 0; i < rows.rows(); ++i) {
      const bool is_landmark = next < points.rows() && landmarks[next] == first + i;
      const double leverage =
          is_landmark ? drop_landmark(outputs.row(i), rows.row(i), system, weights, next++)
                      : squared_norm(rows.row(i));
      leave_out(outputs.row(i), targets.row(first + i), leverage);
    }
    std::ranges::copy(outputs.cast<float>().values(), left_out.row(first).begin());
    progress.advance("leave-one-out outputs");
  });
  return {weights.cast<float>(), std::move(left_out)};
}

Index landmark_steps(Index samples) {
  return 2 * block_count(samples, Kernel::batch);
}

Matrix<float> regression_outputs(const Matrix<float>& samples, const Matrix<float>& landmarks,
                                 const Matrix<float>& weights, double bandwidth) {
  // Weights of both signs cancel, so the sums are in float64.
  const Matrix<double> precise = weights.cast<double>();
  Matrix<float> outputs(samples.rows(), weights.cols());
  for_each_batch(Kernel(landmarks, bandwidth), samples, [&](Index first, const auto& rows) {
    const Matrix<double> batch = product_of(rows, precise);
    std::ranges::copy(batch.cast<float>().values(), outputs.row(first).begin());
  });
  return outputs;
}

}  // namespace taskdict
