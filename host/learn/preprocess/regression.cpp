#include "learn/preprocess/regression.hpp"

#include "learn/preprocess/columns.hpp"
#include "learn/preprocess/regression_solver.hpp"

namespace taskdict {

double root_mean_square_row(const Matrix<double>& symmetric) {
  double sum = 0;
  for (Index j = 0; j < symmetric.rows(); ++j)
    sum += 2 * squared_norm(symmetric.row(j).first(j)) + symmetric(j, j) * symmetric(j, j);
  return std::sqrt(sum / static_cast<double>(symmetric.rows()));
}

Matrix<double> solve_with(const Matrix<double>& factor, const Matrix<double>& right) {
  return product_of(factor, product_of(factor, right), {.a = Transpose::yes});
}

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

}  // namespace taskdict
