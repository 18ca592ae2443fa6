// Partial reorthogonalisation. A new block is orthogonal to all but the last two by the recurrence
// alone, until rounding errors have grown for a few steps. Its overlap with the sum of the earlier
// blocks shows when, at the cost of one block instead of all.
#include "geometry/spectral/lanczos.hpp"

#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"
#include "linalg/sparse/blocks.hpp"

namespace taskdict {
namespace {

/// Overlaps between blocks move the eigenvectors by as much, and the eigenvalues by their square.
constexpr double most_overlap = 1e-9;

Square times(const Square& a, const Square& b) {
  Square product = a;
  multiply_by(product, b);
  return product;
}

/// X = (XT)R, where XT is orthonormal as far as one Cholesky factorisation of XᵀX can make it.
struct BlockQr {
  Square t = unit_square;
  Square r{};
  double least_square = HUGE_VAL;  ///< The least squared norm of a column beside the earlier ones.
  double least_share = 1;          ///< The same, as a share of the column's own.
};

/// Gram–Schmidt on the columns of T in the inner product XᵀX. A column that depends on the others
/// is left as rounding errors, which serve as a new direction.
BlockQr normalise(Block x, const Square& gram) {
  BlockQr result;
  auto& [t, r, least_square, least_share] = result;
  const auto inner = [&](Index j, Index k) {
    double sum = 0;
    for (Index a = 0; a < block_width; ++a) {
      for (Index b = 0; b < block_width; ++b) sum += result.t[a][j] * gram[a][b] * result.t[b][k];
    }
    return sum;
  };
  for (Index j = 0; j < block_width; ++j) {
    for (Index k = 0; k < j; ++k) {
      r[k][j] = inner(j, k);
      for (BlockRow& row : t) row[j] -= r[k][j] * row[k];
    }
    const double square = std::max(inner(j, j), 1e-14 * gram[j][j] + 1e-200);
    least_square = std::min(least_square, square);
    least_share = std::min(least_share, square / gram[j][j]);
    r[j][j] = std::sqrt(square);
    for (BlockRow& row : t) row[j] /= r[j][j];
  }
  multiply_by(x, t);
  return result;
}

/// X ← X − VVᵀX
void remove_span(Blocks v, Blocks x) {
  subtract_product(v, project(v, x), x);
}

bool is_negligible(const Square& overlaps) {
  return std::ranges::all_of(overlaps, [](const BlockRow& row) {
    return std::ranges::all_of(row, [](double entry) { return std::abs(entry) < most_overlap; });
  });
}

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

KrylovBasis::KrylovBasis(const ShiftedFactors& factors, Blocks found, Index most_steps,
                         Random& random)
    : factors_(factors),
      found_(found),
      store_(factors.length(), most_steps + 1),
      sum_(factors.length()) {
  const Block start = store_.add();
  for (BlockRow& row : start) {
    for (double& value : row) value = random.uniform(-1, 1);
  }
  factors.solve(start);
  orthonormalise_newest();
}

void KrylovBasis::extend() {
  const Block last = blocks().back();
  const Block next = store_.add();
  std::ranges::copy(last, next.begin());
  subtract_product({&last, 1}, {&unit_square, 1}, std::array{Block(sum_)});
  factors_.solve(next);
  const Blocks recent = blocks().first(steps() + 1).last(steps() == 0 ? 1 : 2);
  const std::vector<Square> overlaps = project(recent, {&next, 1});
  subtract_product(recent, overlaps, {&next, 1});
  diagonal_.push_back(overlaps.back());
  below_.push_back(orthonormalise_newest());
}

/// Returns the B for which the block was VB, but for its parts in the earlier blocks.
Square KrylovBasis::orthonormalise_newest() {
  const Blocks newest = blocks().last(1);
  const Block x = newest[0];
  const std::vector<Square> products = project(std::array{Block(sum_), x}, newest);
  BlockQr pass = normalise(x, products[1]);
  Square b = pass.r;
  const auto normalise_again = [&] {
    pass = normalise(x, project(newest, newest)[0]);
    b = times(pass.r, b);
  };

  if (found_.empty() && is_negligible(times(products[0], pass.t)) && pass.least_share > 1e-8) {
    if (pass.least_share < 1e-2) normalise_again();
    return b;
  }
  // The block before would pass its overlaps on to the next, so both are cleaned in one sweep.
  if (clean_ < steps() - 1) {
    remove_span(blocks().first(steps() - 1), blocks().last(2));
    remove_span(blocks().subspan(steps() - 1, 1), newest);
  } else {
    remove_span(blocks().first(steps()), newest);
  }
  remove_span(found_, newest);
  normalise_again();
  // Once is enough unless it removes much of a column.
  for (int again = 0; again < 4 && pass.least_square <= 0.5; ++again) {
    remove_span(blocks().first(steps()), newest);
    remove_span(found_, newest);
    normalise_again();
  }
  clean_ = steps();
  return b;
}

Eigenpairs KrylovBasis::ritz_pairs() const {
  Matrix<double> matrix(steps() * block_width, steps() * block_width);
  for (Index row = 0; row < matrix.rows(); ++row) {
    const Index j = row / block_width;
    const Index i = row % block_width;
    std::ranges::copy(diagonal_[j][i], &matrix(row, j * block_width));
    if (j > 0) std::ranges::copy(below_[j - 1][i], &matrix(row, (j - 1) * block_width));
  }
  return dense_eigenpairs(std::move(matrix));
}

BlockRow KrylovBasis::residual(std::span<const double> coordinates) const {
  BlockRow result{};
  for (Index i = 0; i < block_width; ++i) {
    for (Index k = 0; k < block_width; ++k) {
      result[i] += below_.back()[i][k] * coordinates.last(block_width)[k];
    }
  }
  return result;
}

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
