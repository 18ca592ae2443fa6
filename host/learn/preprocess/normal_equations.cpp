#include "learn/preprocess/normal_equations.hpp"

#include "core/error.hpp"
#include "learn/preprocess/bands.hpp"
#include "learn/preprocess/kernel.hpp"
#include "linalg/algebra.hpp"
#include "linalg/symmetric.hpp"
#include "linalg/vectors.hpp"

namespace taskdict {
namespace {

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

Matrix<double> precise_gram(const Kernel& kernel, const Matrix<float>& samples,
                            Communicator& ranks) {
  Matrix<double> gram(kernel.levels().rows(), kernel.levels().rows());
  kernel.for_each_batch(
      samples, [&](Index, const Matrix<float>& batch) { add_gram(batch.cast<double>(), gram); });
  ranks.sum(gram.values());
  return gram;
}

}  // namespace

NormalEquations normal_equations(const Matrix<float>& samples, const Matrix<float>& targets,
                                 const Matrix<float>& landmarks, Smoothing smoothing,
                                 const Run& run, const RowPartition& share) {
  Communicator& ranks = share.ranks();
  const Index order = landmarks.rows();
  const auto count = static_cast<double>(share.total());
  const bool tries_single = order > band_height;
  const Kernel kernel(run.backend, landmarks, smoothing.bandwidth);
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

Matrix<double> inverse_factor(Matrix<double> system, double ridge) {
  if (!invert_factor(system)) {
    throw input_error("embedding.ridge: {} is too small for these samples; 0 chooses one", ridge);
  }
  return system;
}

}  // namespace taskdict
