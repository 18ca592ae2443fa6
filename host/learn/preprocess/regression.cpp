#include "learn/preprocess/regression.hpp"

#include "core/error.hpp"
#include "learn/preprocess/bands.hpp"
#include "learn/preprocess/columns.hpp"
#include "learn/preprocess/kernel.hpp"
#include "linalg/algebra.hpp"
#include "linalg/symmetric.hpp"
#include "linalg/vectors.hpp"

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

// Y is the least entry of each column, plus a rest in which labels leave few entries.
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

// From the lower triangle.
double root_mean_square_row(const Matrix<double>& symmetric) {
  double sum = 0;
  for (Index j = 0; j < symmetric.rows(); ++j)
    sum += 2 * squared_norm(symmetric.row(j).first(j)) + symmetric(j, j) * symmetric(j, j);
  return std::sqrt(sum / static_cast<double>(symmetric.rows()));
}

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

// M⁻¹ · right, from L⁻¹.
Matrix<double> solve_with(const Matrix<double>& factor, const Matrix<double>& right) {
  return product_of(factor, product_of(factor, right), {.a = Transpose::yes});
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

// Turns the output f of m equal samples into (f − h·Σy) / (1 − mh), that of the regression without
// their targets. The leverage is h = kᵀM⁻¹k = ‖L⁻¹k‖².
template <class T, class Sum>
void leave_out(std::span<T> output, std::span<const Sum> target_sum, double leverage, Index copies,
               double least_rest = 1e-9) {
  const double rest = std::max(1 - static_cast<double>(copies) * leverage, least_rest);
  for (std::size_t c = 0; c < output.size(); ++c) {
    output[c] = static_cast<T>((output[c] - leverage * target_sum[c]) / rest);
  }
}

// With M = K + ridge · I = LLᵀ and W = M⁻¹Y, leaving out sample i gives yᵢ − wᵢ / (M⁻¹)ᵢᵢ. `factor`
// is L⁻¹, and the `targets` are those of all ranks.
Regression solve_for_samples(const Matrix<double>& factor, const Matrix<double>& targets,
                             double ridge, const RowPartition& share, const CopyGroups& copies) {
  const Index count = share.total();
  const Matrix<double> weights = solve_with(factor, targets);

  std::vector<double> diagonal(count);
  for (Index i = 0; i < count; ++i) {
    for (Index j = 0; j <= i; ++j) diagonal[j] += factor(i, j) * factor(i, j);
  }
  Matrix<float> left_out(share.count(), targets.cols());
  for (const Index i : share.rows()) {
    // With copies, f = y − ridge · w and h = 1 − ridge · (M⁻¹)ᵢᵢ.
    const bool has_copies = copies.size(i) > 1;
    std::vector<double> output(targets.cols());
    for (Index c = 0; c < targets.cols(); ++c)
      output[c] =
          targets(i, c) - (has_copies ? ridge * weights(i, c) : weights(i, c) / diagonal[i]);
    if (has_copies)
      leave_out<double>(output, copies.sum(i), 1 - ridge * diagonal[i], copies.size(i));
    std::ranges::transform(output, &left_out(i - share.first(), 0),
                           [](double x) { return static_cast<float>(x); });
  }
  return {{}, weights.cast<float>(), std::move(left_out)};
}

// L⁻¹, for LLᵀ = G + ridge · I. Raises the ridge above the rounding of G, which was summed in
// float32.
Matrix<double> factor_with_ridge(const Matrix<double>& gram, double& ridge) {
  constexpr double rounding = 3e-7;  // Of G's Frobenius norm.
  const double norm = root_mean_square_row(gram) * std::sqrt(gram.rows());
  // NOLINTNEXTLINE(bugprone-float-loop-counter): a geometric ladder, of no fixed length.
  for (ridge = std::max({ridge, rounding * norm, 1e-12}); std::isfinite(ridge); ridge *= 10) {
    Matrix<double> system = gram;
    for (Index j = 0; j < system.rows(); ++j) system(j, j) += ridge;
    if (invert_factor(system)) return system;
  }
  throw std::runtime_error("the embedding's terms are not finite");
}

// Many samples fit every term in full, and each useless one then adds as much noise as a useful
// one. In the terms' order, row t of z = L⁻¹ΦᵀY is what term t adds to those before it, and noise
// alone gives it ‖z‖² = σ²d, for its degrees of freedom d = 1 − ridge · ‖row t of L⁻¹‖². So each
// run of terms is shrunk by the factor s with the least Cₚ of Mallows. Scaling the rows of L⁻¹ by
// √s does that as a further penalty, which keeps the formula for leaving a sample out exact.
void shrink_noisy_terms(Matrix<double>& factor, const Matrix<double>& right, double ridge,
                        Index samples) {
  constexpr Index run_terms = 64;
  const Matrix<double> explained = product_of(factor, right);
  const Index runs = block_count(factor.rows(), run_terms);
  std::vector<double> energy(runs);
  std::vector<double> fitted(runs);
  std::vector<double> freedom(runs);
  for (Index t = 0; t < factor.rows(); ++t) {
    const double degrees = std::max(1 - ridge * squared_norm(factor.row(t)), 0.0);
    energy[t / run_terms] += squared_norm(explained.row(t));
    fitted[t / run_terms] += degrees * squared_norm(explained.row(t));
    freedom[t / run_terms] += degrees;
  }
  const auto total = [](const std::vector<double>& parts) {
    return std::reduce(parts.begin(), parts.end());
  };
  const auto count = static_cast<double>(samples);
  const double noise = std::max(count - 2 * total(energy) + total(fitted), 0.0) /
                       std::max(count - total(freedom), 1.0);
  std::vector<double> kept(runs);
  for (Index r = 0; r < runs; ++r)
    kept[r] = std::clamp((energy[r] - noise * freedom[r]) / (fitted[r] + 1e-300), 0.0, 1.0);
  // The best run stays whole. Outputs of nearly 0 would be left with the intercept's pull from
  // their own targets.
  const double most = std::ranges::max(kept);
  for (Index t = 0; t < factor.rows() && most > 0; ++t) {
    for (double& entry : factor.row(t)) entry *= std::sqrt(kept[t / run_terms] / most);
  }
}

// W = M⁻¹ΦᵀY, with M = ΦᵀΦ + ridge · I. The leverages need M, so the terms are computed twice.
Regression solve_for_terms(const TermSource& terms, const Matrix<float>& targets, double ridge,
                           const Run& run, const RowPartition& share, const CopyGroups& copies) {
  constexpr double resolved = 1e-3;  // Of a leverage near 1, in float32.
  const Index order = terms(0, 0).rows();
  const auto for_each_batch = [&](const char* state, const auto& task) {
    for (Index first = 0; first < share.count(); first += device_batch) {
      task(first, terms(first, std::min(device_batch, share.count() - first)));
      run.monitor.advance(state);
    }
  };
  const SparseTargets sparse(targets);
  GramSum gram(run.backend, order);
  Matrix<double> right(order, targets.cols());
  Matrix<double> sums(order, 1);
  for_each_batch("regression", [&](Index first, const Matrix<float>& batch) {
    gram.add(batch);
    sparse.add(first, batch, right, sums);
  });
  run.ranks.sum(right.values());
  Matrix<double> factor = factor_with_ridge(gram.total(run.ranks), ridge);
  shrink_noisy_terms(factor, right, ridge, share.total());

  Regression result{{}, solve_with(factor, right).cast<float>(), {share.count(), targets.cols()}};
  const DeviceInput weights(run.backend, result.weights);
  const LowerTriangle triangle(run.backend, factor.cast<float>());
  for_each_batch("leave-one-out outputs", [&](Index first, const Matrix<float>& batch) {
    fill_from_device(run.backend, result.left_out.view().slice(first, batch.cols()),
                     [&](View outputs) {
                       run.backend.multiply(DeviceInput(run.backend, batch).view(), weights.view(),
                                            {.a = Transpose::yes}, outputs);
                     });
    const std::vector<double> leverages =
        column_variances(triangle.times(batch), std::vector<double>(batch.cols()));
    parallel_for(batch.cols(), [&](Index i) {
      const Index sample = share.first() + first + i;
      const double leverage =
          leverages[i] * static_cast<double>(order) + 1.0 / static_cast<double>(share.total());
      const std::span<float> output = result.left_out.row(first + i);
      if (copies.size(sample) > 1)
        return leave_out(output, copies.sum(sample), leverage, copies.size(sample), resolved);
      leave_out(output, targets.row(first + i), leverage, 1, resolved);
    });
  });
  return result;
}

}  // namespace

CopyGroups::CopyGroups(std::span<const Index> firsts, const Matrix<float>& targets,
                       const RowPartition& share)
    : firsts_(firsts.begin(), firsts.end()), groups_(firsts.size(), -1) {
  for (Index i = 0; i < std::ssize(firsts); ++i) {
    if (firsts[i] == i) continue;
    if (groups_[firsts[i]] < 0) {
      groups_[firsts[i]] = std::ssize(sizes_);
      sizes_.push_back(1);
    }
    groups_[i] = groups_[firsts[i]];
    ++sizes_[groups_[i]];
  }
  sums_ = {std::ssize(sizes_), targets.cols()};
  for (const Index i : share.rows()) {
    for (Index c = 0; groups_[i] >= 0 && c < targets.cols(); ++c)
      sums_(groups_[i], c) += targets(i - share.first(), c);
  }
  if (!sizes_.empty()) share.ranks().sum(sums_.values());
}

Matrix<float> centred_targets(const TargetSet& targets, Communicator& ranks) {
  Matrix<float> matrix = targets.matrix();
  const Centring centring = fit_centring(matrix, {}, ranks);
  centre(matrix, centring.mean, centring.spread);
  return matrix;
}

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

Regression regress_on_terms(const TermSource& terms, const Matrix<float>& targets, double ridge,
                            const Run& run, const CopyGroups& copies) {
  const RowPartition share(targets.rows(), run.ranks);
  if (share.total() > terms(0, 0).rows())
    return solve_for_terms(terms, targets, ridge, run, share, copies);

  Matrix<float> rows(share.count(), terms(0, 0).rows());
  parallel_blocks(share.count(), 128, [&](Index first, Index count) {
    transpose_into(terms(first, count), rows.view().slice(first, count));
  });
  rows = share.gather(std::move(rows));
  GramSum kernel(run.backend, rows.rows());
  kernel.add(rows);
  Matrix<double> system = kernel.total(alone());
  // Copies can be left out only if their rows are equal to the last bit.
  for (Index i = 0; i < system.rows(); ++i) {
    for (Index j = 0; j <= i; ++j)
      system(i, j) = system(std::max(copies.first(i), copies.first(j)),
                            std::min(copies.first(i), copies.first(j)));
  }
  for (double& entry : system.values()) entry += 1;  // The intercept's term.
  const Matrix<double> factor = factor_with_ridge(system, ridge);
  Regression result =
      solve_for_samples(factor, share.gather(targets).cast<double>(), ridge, share, copies);
  result.weights = product_of(rows, result.weights, {.a = Transpose::yes});
  for (Index step = 0; step < landmark_steps(share.count()); ++step)
    run.monitor.advance("regression");
  return result;
}

Regression regress_on_kernel(const Matrix<double>& kernel, const Matrix<double>& targets,
                             double ridge) {
  const Matrix<double> factor = factor_with_ridge(kernel, ridge);
  return solve_for_samples(factor, targets, ridge, RowPartition(kernel.rows()), {});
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
