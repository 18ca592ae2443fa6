#include "learn/dictionary/optimality.hpp"

#include <cmath>
#include <numeric>

#include "core/parallel.hpp"
#include "linalg/vectors.hpp"

namespace taskdict {
namespace {

constexpr Index signals_per_task = 256;

double residual_of(std::span<const float> signal, const Matrix<float>& dictionary,
                   const CodingOptions& options, std::span<const float> code) {
  std::vector<double> error(signal.begin(), signal.end());
  for (Index k = 0; k < dictionary.rows(); ++k) {
    const double weight = code[k];
    if (!std::isfinite(weight) || (options.nonnegative && weight < 0)) return HUGE_VAL;
    if (weight == 0) continue;
    for (Index j = 0; j < dictionary.cols(); ++j) error[j] -= weight * dictionary(k, j);
  }
  double largest = 0;
  for (Index k = 0; k < dictionary.rows(); ++k) {
    const double slope = std::inner_product(error.begin(), error.end(), dictionary.row(k).begin(),
                                            -options.lambda2 * code[k]);
    const double miss = code[k] != 0
                            ? std::abs(slope - options.lambda * sign(code[k]))
                            : (options.nonnegative ? slope : std::abs(slope)) - options.lambda;
    largest = std::max(largest, miss);
  }
  return largest;
}

}  // namespace

double optimality_residual(const Matrix<float>& signals, const Matrix<float>& dictionary,
                           const CodingOptions& options, const Matrix<float>& codes) {
  std::vector<double> largest(block_count(signals.rows(), signals_per_task) + 1);
  parallel_blocks(signals.rows(), signals_per_task, [&](Index first, Index count) {
    double& own = largest[first / signals_per_task];
    for (Index i = first; i < first + count; ++i) {
      own = std::max(own, residual_of(signals.row(i), dictionary, options, codes.row(i)));
    }
  });
  return std::ranges::max(largest);
}

}  // namespace taskdict
