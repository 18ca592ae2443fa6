#include "learn/classifier/head.hpp"

#include <deque>

#include "backend/cpu/simd.hpp"
#include "core/row_partition.hpp"
#include "linalg/algebra.hpp"

namespace taskdict {
namespace {

// Below e⁻⁶⁰, products would be denormal, and slow.
float bounded_exp(float exponent) {
  return std::exp(std::max(exponent, -60.0F));
}

// Returns log Σ exp(output) for classes, and Σ log(1 + exp(output)) for a set of labels.
double link_and_normaliser(TargetKind kind, std::span<float> outputs) {
  double sum = 0;
  if (kind == TargetKind::label_sets) {
    for (float& output : outputs) {
      const float odds = bounded_exp(-std::abs(output));
      sum += std::max(output, 0.0F) + std::log1p(odds);
      output = (output > 0 ? 1 : odds) / (1 + odds);
    }
    return sum;
  }
  const float largest = std::ranges::max(outputs);
  for (float& output : outputs) sum += output = bounded_exp(output - largest);
  const auto scale = static_cast<float>(1 / sum);
  for (float& output : outputs) output *= scale;
  return largest + std::log(sum);
}

// With the label y, the loss is the normaliser less y · outputs, and its slope is p − y.
HeadLoss to_label_slopes(std::span<float> outputs, TargetKind kind, std::span<const int> labels,
                         double smoothing) {
  const double chance = kind == TargetKind::classes ? 1 / static_cast<double>(outputs.size()) : 0.5;
  const double spread = chance * std::reduce(outputs.begin(), outputs.end(), 0.0F);
  double right = 0;
  for (const int label : labels) right += outputs[label];
  const double normaliser = link_and_normaliser(kind, outputs);
  for (float& output : outputs) output -= static_cast<float>(smoothing * chance);
  for (const int label : labels) outputs[label] -= static_cast<float>(1 - smoothing);
  return {normaliser - right, normaliser - std::lerp(right, spread, smoothing)};
}

double inner(const Matrix<float>& a, const Matrix<float>& b) {
  return cpu::simd().wide_dot(a.data(), b.data(), a.size());
}

void add_multiple_of(double weight, const Matrix<float>& source, Matrix<float>& target) {
  cpu::simd().add_floats(static_cast<float>(weight), source.data(), source.size(), target.data());
}

/// L-BFGS's estimate of the inverse Hessian, about a diagonal that is given by row.
class InverseHessian {
 public:
  explicit InverseHessian(std::vector<double> diagonal) : diagonal_(std::move(diagonal)) {}

  void learn(Matrix<float> step, Matrix<float> change) {
    const double curvature = inner(step, change);
    if (!(curvature > 0)) return;
    scale_ = curvature / inner(change, by_diagonal(change, 1));
    pairs_.push_front({std::move(step), std::move(change), curvature});
    if (pairs_.size() > 10) pairs_.pop_back();
  }

  Matrix<float> times(Matrix<float> vector) const {
    std::vector<double> parts;
    for (const Pair& pair : pairs_) {
      parts.push_back(inner(pair.step, vector) / pair.curvature);
      add_multiple_of(-parts.back(), pair.change, vector);
    }
    vector = by_diagonal(std::move(vector), scale_);
    for (Index i = std::ssize(pairs_) - 1; i >= 0; --i) {
      const Pair& pair = pairs_[i];
      add_multiple_of(parts[i] - inner(pair.change, vector) / pair.curvature, pair.step, vector);
    }
    return vector;
  }

 private:
  struct Pair {
    Matrix<float> step;
    Matrix<float> change;  // Of the gradient.
    double curvature;
  };

  Matrix<float> by_diagonal(Matrix<float> vector, double scale) const {
    for (Index j = 0; j < vector.rows(); ++j) {
      for (float& entry : vector.row(j)) entry *= static_cast<float>(scale * diagonal_[j]);
    }
    return vector;
  }

  std::vector<double> diagonal_;
  double scale_ = 1;
  std::deque<Pair> pairs_;  // The latest first.
};

// The loss of s · outputs is convex in s, so bisection finds the zero of its slope. As in Platt's
// method, labels are smoothed by one sample's worth, or s would be infinite where none is wrong.
std::pair<double, double> best_scale(const Matrix<float>& outputs, const TargetSet& targets) {
  const auto samples = static_cast<double>(outputs.rows());
  double low = 1.0 / 32;
  double high = 32;
  for (int halving = 0;; ++halving) {
    const double scale = std::sqrt(low * high);
    Matrix<float> slopes(outputs.rows(), outputs.cols());
    add_multiple_of(scale, outputs, slopes);
    const double loss = to_slopes(slopes, targets, 1 / (samples + 2)).smoothed / samples;
    if (halving == (targets.kind == TargetKind::scores ? 24 : 9)) return {scale, loss};
    (inner(slopes, outputs) > 0 ? high : low) = scale;
  }
}

}  // namespace

Matrix<float> head_outputs(ConstView inputs, const Matrix<float>& head) {
  Matrix<float> outputs(inputs.rows, head.cols());
  for (Index i = 0; i < inputs.rows; ++i)
    std::ranges::copy(head.row(inputs.cols), outputs.row(i).begin());
  if (inputs.size() > 0)
    multiply_into(inputs, head.view().slice(0, inputs.cols), {.keep = 1}, outputs.view());
  return outputs;
}

Matrix<float> head_gradient(ConstView inputs, const Matrix<float>& slopes) {
  Matrix<float> gradient(inputs.cols + 1, slopes.cols());
  if (inputs.size() > 0) {
    multiply_into(inputs, slopes.view(), {.a = Transpose::yes},
                  gradient.view().slice(0, inputs.cols));
  }
  for (Index i = 0; i < slopes.rows(); ++i) {
    for (Index c = 0; c < slopes.cols(); ++c) gradient(inputs.cols, c) += slopes(i, c);
  }
  return gradient;
}

void apply_link(TargetKind kind, std::span<float> outputs) {
  if (kind != TargetKind::scores) link_and_normaliser(kind, outputs);
}

HeadLoss to_slopes(Matrix<float>& outputs, const TargetSet& targets, double smoothing) {
  const Index block = block_count(1 << 15, outputs.cols());
  std::vector<HeadLoss> losses(outputs.rows());
  parallel_blocks(outputs.rows(), block, [&](Index first, Index count) {
    for (Index i = first; i < first + count; ++i) {
      if (targets.kind == TargetKind::scores) {
        const double miss = outputs(i, 0) -= targets.scores[i];
        losses[i] = {miss * miss / 2, miss * miss / 2};
      } else {
        losses[i] = to_label_slopes(outputs.row(i), targets.kind, targets.labels[i], smoothing);
      }
    }
  });
  HeadLoss total;
  for (const HeadLoss& loss : losses)
    total = {total.plain + loss.plain, total.smoothed + loss.smoothed};
  return total;
}

void fit_linear_head(const Matrix<float>& inputs, const TargetSet& targets,
                     std::span<const double> ridges, Matrix<float>& head, const Run& run) {
  const RowPartition share(inputs.rows(), run.ranks);
  const auto objective_at = [&](const Matrix<float>& point, Matrix<float>& gradient) {
    Matrix<float> slopes = head_outputs(inputs, point);
    double sum = share.sum(to_slopes(slopes, targets, 0).plain);
    gradient = head_gradient(inputs, slopes);
    run.ranks.sum(gradient.values());
    for (Index i = 0; i < inputs.cols() * point.cols(); ++i) {
      const double pull = ridges[i / point.cols()] * point.data()[i];
      sum += pull * point.data()[i] / 2;
      gradient.data()[i] += static_cast<float>(pull);
    }
    return sum;
  };
  // A label's loss has the curvature p(1 − p), which is small for most samples of a good fit.
  const double curvature =
      static_cast<double>(share.total()) *
      (targets.kind == TargetKind::scores ? 1 : 0.25 / static_cast<double>(head.cols()));
  std::vector<double> diagonal =
      share.pooled(column_variances(inputs, std::vector<double>(inputs.cols())));
  for (Index j = 0; j < inputs.cols(); ++j)
    diagonal[j] = diagonal[j] > 0 ? 1 / (curvature * diagonal[j] + ridges[j]) : 0;
  diagonal.push_back(1 / curvature);
  InverseHessian inverse(std::move(diagonal));

  Matrix<float> gradient;
  double objective = objective_at(head, gradient);
  for (int iteration = 0, stalls = 0; iteration < 300 && stalls < 3; ++iteration) {
    const Matrix<float> direction = inverse.times(gradient);
    const double fall = inner(direction, gradient);
    Matrix<float> next_gradient;
    for (double length = 1;; length /= 4) {
      if (!(length * fall > 1e-9 * objective)) return;
      Matrix<float> step(head.rows(), head.cols());
      add_multiple_of(-length, direction, step);
      Matrix<float> next = head;
      add_multiple_of(1, step, next);
      const double lower = objective_at(next, next_gradient);
      if (!(lower <= objective - 1e-4 * length * fall)) continue;
      stalls = objective - lower < 1e-4 * lower ? stalls + 1 : 0;
      objective = lower;
      head = std::move(next);
      Matrix<float> change = next_gradient;
      add_multiple_of(-1, gradient, change);
      inverse.learn(std::move(step), std::move(change));
      break;
    }
    gradient = std::move(next_gradient);
    run.monitor.advance("");
  }
}

HeadMixture best_mixture(const Matrix<float>& from_code, const Matrix<float>& from_features,
                         const TargetSet& targets) {
  const bool has_code = from_code.rows() > 0;
  const bool has_features = from_features.rows() > 0;
  HeadMixture best;
  for (int tenths = has_code ? 10 : 0; tenths >= (has_code ? 1 : 0); --tenths) {
    const double weight = tenths / 10.0;
    Matrix<float> outputs(targets.size(), output_count(targets));
    add_multiple_of(weight, from_code, outputs);
    add_multiple_of(1 - weight, from_features, outputs);
    const auto [scale, loss] = best_scale(outputs, targets);
    if (loss < best.loss) best = {scale * weight, scale * (1 - weight), loss};
    if (!has_features) break;
  }
  return best;
}

}  // namespace taskdict
