// Regression on given terms, such as monomials.
#include "learn/preprocess/bands.hpp"
#include "learn/preprocess/columns.hpp"
#include "learn/preprocess/kernel.hpp"
#include "learn/preprocess/regression_solver.hpp"
#include "linalg/symmetric.hpp"

namespace taskdict {
namespace {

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

}  // namespace taskdict
