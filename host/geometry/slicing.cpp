// Spectrum slicing. Orthogonalising a Lanczos basis costs the square of its size, so the spectrum
// is cut into slices that are solved on their own. The inertia at each cut says how many
// eigenvalues a slice must give.
#include "geometry/slicing.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "core/parallel.hpp"
#include "geometry/lanczos.hpp"

namespace taskdict {
namespace {

constexpr Index slice_size = 42;
constexpr double residual_tolerance = 1e-6;
constexpr int attempts = 4;

struct Cut {
  double at;
  Index below;  ///< How many eigenvalues.
};

/// Cuts from just under 0 to beyond the first `count` eigenvalues. Those of a surface are about
/// evenly spaced (Weyl's law), so the first guess at each cut is seldom corrected.
std::vector<Cut> cut_spectrum(const SparseMatrix& matrix, const FactorPattern& pattern, Index count,
                              double spacing) {
  constexpr Index margin = 3;
  constexpr int corrections = 40;
  std::vector<Cut> cuts = {{0, 0}};
  while (cuts.back().below < count) {
    const Cut last = cuts.back();
    const Index left = count + margin - last.below;
    const Index aim = left / std::max<Index>(1, (left + slice_size / 2) / slice_size);
    const Index least = aim == left ? count - last.below : aim / 2;

    Cut low = last;
    Cut high = {HUGE_VAL, matrix.size()};
    double at = last.at + spacing * static_cast<double>(aim);
    for (int i = 0; i < corrections || std::isinf(high.at); ++i) {
      if (!std::isfinite(at)) throw std::runtime_error("the Laplacian has no finite spectrum");
      const Cut cut = {at, ShiftedFactors(matrix, pattern, at).eigenvalues_below_shift()};
      const Index inside = cut.below - last.below;
      (inside < least ? low : high) = cut;
      if (inside >= least && inside <= 2 * aim + 2 * margin) break;
      // A cut must not close in on a repeated eigenvalue.
      if (high.at - low.at < 0.05 * (high.at - last.at)) break;
      const double shortfall = static_cast<double>(aim + 1) / static_cast<double>(inside + 1);
      at = std::isinf(high.at) ? last.at + (at - last.at) * shortfall : (low.at + high.at) / 2;
    }
    spacing = (high.at - last.at) / static_cast<double>(high.below - last.below);
    cuts.push_back(high);
  }
  cuts[0].at = -0.01 * cuts[1].at;
  return cuts;
}

/// Whether Ax ≈ λx, relative to the top of the slice. The residual is measured in the norm of
/// (diag A + top)⁻¹, since a sliver's rows magnify mere rounding of x.
bool has_small_residuals(const SparseMatrix& matrix, const BlockedPairs& pairs, double top) {
  std::vector<double> weights = diagonal(matrix);
  for (double& weight : weights) weight = 1 / (top * (weight + top));
  for (Index first = 0; first < std::ssize(pairs.values); first += block_width) {
    const BlockRow* x = &pairs.blocks[first / block_width * matrix.size()];
    BlockRow values{};
    std::copy_n(&pairs.values[first], std::min(block_width, std::ssize(pairs.values) - first),
                values.begin());
    BlockRow squares{};
    for (Index i = 0; i < matrix.size(); ++i) {
      BlockRow residual;
      for (Index j = 0; j < block_width; ++j) residual[j] = -values[j] * x[i][j];
      for (Index p = matrix.starts[i]; p < matrix.starts[i + 1]; ++p) {
        const BlockRow& other = x[matrix.columns[p]];
        for (Index j = 0; j < block_width; ++j) residual[j] += matrix.values[p] * other[j];
      }
      for (Index j = 0; j < block_width; ++j) squares[j] += weights[i] * residual[j] * residual[j];
    }
    const auto is_small = [](double square) { return std::sqrt(square) <= residual_tolerance; };
    if (!std::ranges::all_of(squares, is_small)) return false;
  }
  return true;
}

/// Fills the slice's rows of the result, and returns whether they passed the checks.
bool solve_slice(const SparseMatrix& matrix, const FactorPattern& pattern, Cut low, Cut high,
                 Random random, Eigenpairs& result) {
  const ShiftedFactors factors(matrix, pattern, (low.at + high.at) / 2);
  const auto pairs =
      eigenpairs_near_shift(factors, (high.at - low.at) / 2, high.below - low.below, random);
  if (!pairs || !has_small_residuals(matrix, *pairs, high.at)) return false;

  std::vector<std::pair<double, Index>> sorted;
  for (const double value : pairs->values) sorted.emplace_back(value, sorted.size());
  std::ranges::sort(sorted);
  for (Index row = low.below; row < std::min(high.below, result.vectors.rows()); ++row) {
    const auto [value, index] = sorted[row - low.below];
    const BlockRow* block = &pairs->blocks[index / block_width * matrix.size()];
    result.values[row] = value;
    for (Index i = 0; i < matrix.size(); ++i)
      result.vectors(row, i) = block[i][index % block_width];
  }
  return true;
}

}  // namespace

std::optional<Eigenpairs> sliced_eigenpairs(const SparseMatrix& matrix, Index count,
                                            double spacing) {
  const FactorPattern pattern = factor_pattern(matrix);
  Eigenpairs result = {std::vector<double>(count), Matrix<double>(count, matrix.size())};
  // A shift can fall on an eigenvalue or meet a tiny pivot. Another attempt moves all shifts.
  for (int attempt = 0; attempt < attempts; ++attempt) {
    const std::vector<Cut> cuts =
        cut_spectrum(matrix, pattern, count, spacing * (1 - 0.13 * attempt));
    std::vector<char> passed(cuts.size() - 1);
    parallel_for(std::ssize(passed), [&](Index i) {
      const Random random = Random(attempt).fork("slice", i);
      passed[i] = solve_slice(matrix, pattern, cuts[i], cuts[i + 1], random, result) ? 1 : 0;
    });
    if (std::ranges::count(passed, 0) == 0) return result;
  }
  return std::nullopt;
}

}  // namespace taskdict
