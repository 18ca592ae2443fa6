// Spectrum slicing. Orthogonalising a Lanczos basis costs the square of its size, so the spectrum
// is cut into slices that are solved on their own.
#include "geometry/spectral/slicing.hpp"

#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"
#include "geometry/spectral/cuts.hpp"
#include "linalg/sparse/block_kernels.hpp"
#include "taskdict/matrix.hpp"

namespace taskdict {
namespace {

constexpr double residual_tolerance = 1e-6;
constexpr int attempts = 4;

/// Whether Ax ≈ λx, relative to the top of the slice. The residual is measured in the norm of
/// (diag A + top)⁻¹, since a sliver's rows magnify mere rounding of x.
bool has_small_residuals(const SparseMatrix& matrix, const BlockedPairs& pairs, double top) {
  std::vector<double> weights = diagonal(matrix);
  for (double& weight : weights) weight = 1 / (top * (weight + top));
  for (Index first = 0; first < std::ssize(pairs.values); first += block_width) {
    const ConstBlock x = pairs.vectors.blocks()[first / block_width];
    BlockRow values{};
    std::copy_n(&pairs.values[first], std::min(block_width, std::ssize(pairs.values) - first),
                values.begin());
    const BlockRow squares = residual_squares(matrix, x, values, weights);
    const auto is_small = [](double square) { return std::sqrt(square) <= residual_tolerance; };
    if (!std::ranges::all_of(squares, is_small)) return false;
  }
  return true;
}

/// Returns whether the slice passed the checks.
bool solve_slice(const SparseMatrix& matrix, const FactorPattern& pattern, Cut low, Cut high,
                 Random random, const SliceReceiver& receive) {
  if (high.below == low.below) return true;
  const auto pairs = eigenpairs_near_shift(ShiftedFactors(matrix, pattern, (low.at + high.at) / 2),
                                           (high.at - low.at) / 2, high.below - low.below, random);
  if (!pairs || !has_small_residuals(matrix, *pairs, high.at)) return false;
  receive(*pairs, low.below);
  return true;
}

}  // namespace

bool solve_in_slices(const SparseMatrix& matrix, const FactorPattern& pattern, Index count,
                     double spacing, const SliceReceiver& receive) {
  // A shift can fall on an eigenvalue or meet a tiny pivot. Another attempt moves all shifts.
  for (int attempt = 0; attempt < attempts; ++attempt) {
    const std::vector<Cut> cuts = cut_spectrum(matrix, pattern, count, spacing, attempt);
    if (!std::ranges::is_sorted(cuts, {}, &Cut::below)) continue;
    // With the largest slices first, the threads end together.
    std::vector<Index> order = numbers_between(0, std::ssize(cuts) - 1);
    std::ranges::sort(order, {}, [&](Index i) { return cuts[i].below - cuts[i + 1].below; });
    std::vector<char> passed(order.size());
    parallel_for(std::ssize(order), [&](Index task) {
      const Index i = order[task];
      const Random random = Random(attempt).fork("slice", i);
      passed[i] = solve_slice(matrix, pattern, cuts[i], cuts[i + 1], random, receive) ? 1 : 0;
    });
    if (std::ranges::count(passed, 0) == 0) return true;
  }
  return false;
}

}  // namespace taskdict
