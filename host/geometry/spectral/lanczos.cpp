#include "geometry/spectral/lanczos.hpp"

#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"
#include "geometry/spectral/krylov_basis.hpp"
#include "linalg/sparse/block_kernels.hpp"

namespace taskdict {
namespace {

/// A Ritz pair (θ, x) of S = (A − σI)⁻¹ has converged when ‖Sx − θx‖ is below this share of |θ|.
constexpr double tolerance = 1e-7;

std::vector<Index> converged_within(double radius, const KrylovBasis& basis,
                                    const Eigenpairs& ritz) {
  std::vector<Index> converged;
  for (Index i = 0; i < std::ssize(ritz.values); ++i) {
    const double theta = std::abs(ritz.values[i]);
    double square = 0;
    for (const double entry : basis.residual(ritz.vectors.row(i))) square += entry * entry;
    if (theta * radius > 1 && std::sqrt(square) <= tolerance * theta) converged.push_back(i);
  }
  return converged;
}

/// Adds Sx/θ to the pairs for each chosen Ritz pair. It costs no more than x, and is smoother.
void collect(const KrylovBasis& basis, const Eigenpairs& ritz, std::span<const Index> chosen,
             double shift, BlockedPairs& pairs) {
  const Index total = block_count(std::ssize(pairs.values) + std::ssize(chosen), block_width);
  while (std::ssize(pairs.vectors.blocks()) < total) {
    std::ranges::fill(pairs.vectors.add(), BlockRow{});
  }
  const Blocks targets = pairs.vectors.blocks().subspan(pairs.values.size() / block_width);
  std::vector<Square> weights(basis.blocks().size() * targets.size());
  for (Index column = std::ssize(pairs.values) % block_width; const Index pair : chosen) {
    const double theta = ritz.values[pair];
    const BlockRow rest = basis.residual(ritz.vectors.row(pair));
    for (Index i = 0; i < ritz.vectors.cols() + block_width; ++i) {
      Square& square = weights[i / block_width * std::ssize(targets) + column / block_width];
      square[i % block_width][column % block_width] =
          i < ritz.vectors.cols() ? -ritz.vectors(pair, i) : -rest[i % block_width] / theta;
    }
    pairs.values.push_back(shift + 1 / theta);
    ++column;
  }
  subtract_product(basis.blocks(), weights, targets);
}

}  // namespace

std::optional<BlockedPairs> eigenpairs_near_shift(const ShiftedFactors& factors, double radius,
                                                  Index count, Random random) {
  // A Krylov space holds at most `block_width` copies of a repeated eigenvalue. Each further round
  // starts afresh, orthogonal to all that was found, and so picks up copies that were lost.
  BlockedPairs pairs = {{}, BlockStore(factors.length(), block_count(count, block_width))};
  // The lowest slice has neighbours on one side only, and so converges sooner.
  const bool is_lowest = factors.shift() < radius;
  const Index usual_steps = (is_lowest ? 7 * count / 4 + 38 : 11 * count / 5 + 48) / block_width;
  const Index room = (factors.length() - count) / block_width - 2;
  const Index most_steps = std::min(count + 24, room);
  if (most_steps <= 0) return std::nullopt;
  while (std::ssize(pairs.values) < count) {
    const Index missing = count - std::ssize(pairs.values);
    KrylovBasis basis(factors, pairs.vectors.blocks(), most_steps, random);
    Eigenpairs ritz;
    std::vector<Index> converged;
    Index goal = usual_steps;
    while (std::ssize(converged) < missing && basis.steps() < most_steps) {
      while (basis.steps() < std::min(goal, most_steps)) basis.extend();
      ritz = basis.ritz_pairs();
      converged = converged_within(radius, basis, ritz);
      goal += 1 + std::min<Index>(missing - std::ssize(converged), 8);
    }
    if (converged.empty() || std::ssize(converged) > missing) return std::nullopt;
    collect(basis, ritz, converged, factors.shift(), pairs);
  }
  return pairs;
}

}  // namespace taskdict
