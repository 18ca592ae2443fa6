#include "geometry/lanczos.hpp"

#include <algorithm>
#include <cmath>

#include "core/eigenpairs.hpp"

namespace taskdict {
namespace {

/// A Ritz pair (θ, x) of S = (A − σI)⁻¹ has converged when ‖Sx − θx‖ is below this share of |θ|.
constexpr double tolerance = 1e-7;

using Square = std::array<BlockRow, block_width>;

/// Makes the columns of X orthonormal, as far as one Cholesky factorisation of XᵀX can. A column
/// that depends on the others is left as rounding errors, which serve as a new direction. Returns
/// the least squared norm that a column had beside the earlier ones.
double normalise(Block x) {
  Square gram;
  project(x, x, gram);
  // Gram–Schmidt on the columns of T = I in the inner product XᵀX, so that XT is orthonormal.
  Square t{};
  const auto inner = [&](Index j, Index k) {
    double sum = 0;
    for (Index a = 0; a < block_width; ++a) {
      for (Index b = 0; b < block_width; ++b) sum += t[a][j] * gram[a][b] * t[b][k];
    }
    return sum;
  };
  double least = HUGE_VAL;
  for (Index j = 0; j < block_width; ++j) {
    t[j][j] = 1;
    for (Index k = 0; k < j; ++k) {
      const double overlap = inner(j, k);
      for (BlockRow& row : t) row[j] -= overlap * row[k];
    }
    const double square = std::max(inner(j, j), 1e-14 * gram[j][j] + 1e-200);
    least = std::min(least, square);
    for (BlockRow& row : t) row[j] /= std::sqrt(square);
  }
  for (BlockRow& row : x) {
    BlockRow product{};
    for (Index a = 0; a < block_width; ++a) {
      for (Index j = 0; j < block_width; ++j) product[j] += row[a] * t[a][j];
    }
    row = product;
  }
  return least;
}

/// Orthonormal blocks V₀, V₁ …, also orthogonal to the eigenvectors found before, for which
/// SVⱼ = Vⱼ₋₁Bⱼ₋₁ᵀ + VⱼAⱼ + Vⱼ₊₁Bⱼ.
class KrylovBasis {
 public:
  KrylovBasis(const ShiftedFactors& factors, ConstBlock found, Index most_steps, Random& random)
      : factors_(factors), found_(found), size_(factors.size()), next_(size_) {
    blocks_.reserve((most_steps + 1) * size_);
    for (BlockRow& row : next_) {
      for (double& value : row) value = random.uniform(-1, 1);
    }
    factors.solve(next_);
    append();
  }

  Index steps() const { return std::ssize(diagonal_); }

  void extend() {
    const Index j = steps();
    std::ranges::copy(blocks(j, 1), next_.begin());
    factors_.solve(next_);
    if (j > 0) remove(blocks(j - 1, 1), next_);
    project(blocks(j, 1), next_, diagonal_.emplace_back());
    subtract_product(blocks(j, 1), diagonal_[j], next_);
    append();
    project(blocks(j + 1, 1), next_, below_.emplace_back());
  }

  /// The eigenpairs of S's projection, the block tridiagonal matrix of the Aⱼ and Bⱼ.
  Eigenpairs ritz_pairs() const {
    Matrix<double> matrix(steps() * block_width, steps() * block_width);
    for (Index row = 0; row < matrix.rows(); ++row) {
      const Index j = row / block_width;
      const Index i = row % block_width;
      std::ranges::copy(diagonal_[j][i], &matrix(row, j * block_width));
      if (j > 0) std::ranges::copy(below_[j - 1][i], &matrix(row, (j - 1) * block_width));
    }
    return dense_eigenpairs(std::move(matrix));
  }

  /// Sx − θx for the Ritz vector x with these coordinates. It lies in the newest block.
  BlockRow residual(std::span<const double> coordinates) const {
    BlockRow result{};
    for (Index i = 0; i < block_width; ++i) {
      for (Index k = 0; k < block_width; ++k) {
        result[i] += below_.back()[i][k] * coordinates.last(block_width)[k];
      }
    }
    return result;
  }

  /// Adds Sx/θ to the pairs for each chosen Ritz pair. It costs no more than x, and is smoother.
  void collect(const Eigenpairs& ritz, std::span<const Index> chosen, BlockedPairs& pairs) const {
    const Index total = std::ssize(pairs.values) + std::ssize(chosen);
    pairs.blocks.resize((total + block_width - 1) / block_width * size_);
    const Index dimension = ritz.vectors.cols();
    std::vector<BlockRow> weights(dimension + block_width);
    for (const Index pair : chosen) {
      const Index block = std::ssize(pairs.values) / block_width;
      const Index column = std::ssize(pairs.values) % block_width;
      const double theta = ritz.values[pair];
      const BlockRow rest = residual(ritz.vectors.row(pair));
      for (Index i = 0; i < dimension; ++i) weights[i][column] = -ritz.vectors(pair, i);
      for (Index i = 0; i < block_width; ++i) weights[dimension + i][column] = -rest[i] / theta;
      pairs.values.push_back(factors_.shift() + 1 / theta);
      if (column == block_width - 1 || pair == chosen.back()) {
        subtract_product(blocks_, weights, Block(pairs.blocks).subspan(block * size_, size_));
        std::ranges::fill(weights, BlockRow{});
      }
    }
  }

 private:
  ConstBlock blocks(Index first, Index count) const {
    return ConstBlock(blocks_).subspan(first * size_, count * size_);
  }

  /// X ← X − VVᵀX, two blocks at a time, so that they are read again while still in the cache.
  void remove(ConstBlock v, Block x) const {
    std::array<BlockRow, 2 * block_width> overlaps;
    for (Index first = 0; first < std::ssize(v); first += 2 * size_) {
      const ConstBlock part = v.subspan(first, std::min(2 * size_, std::ssize(v) - first));
      const Block c = Block(overlaps).first(part.size() / size_ * block_width);
      project(part, x, c);
      subtract_product(part, c, x);
    }
  }

  /// Appends what is new in `next_`. One pass is enough unless it removes much of a column.
  void append() {
    blocks_.insert(blocks_.end(), next_.begin(), next_.end());
    const Block x = Block(blocks_).last(size_);
    normalise(x);
    for (int pass = 0; pass < 5; ++pass) {
      remove(found_, x);
      remove(ConstBlock(blocks_).first(blocks_.size() - size_), x);
      if (normalise(x) > 0.5) break;
    }
  }

  const ShiftedFactors& factors_;
  ConstBlock found_;
  Index size_;
  std::vector<BlockRow> blocks_;
  std::vector<BlockRow> next_;
  std::vector<Square> diagonal_;  ///< Aⱼ
  std::vector<Square> below_;     ///< Bⱼ
};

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

}  // namespace

std::optional<BlockedPairs> eigenpairs_near_shift(const ShiftedFactors& factors, double radius,
                                                  Index count, Random random) {
  // A Krylov space holds at most `block_width` copies of a repeated eigenvalue. Each further round
  // starts afresh, orthogonal to all that was found, and so picks up copies that were lost.
  BlockedPairs pairs;
  const Index usual_steps = (11 * count / 5 + 46) / block_width;
  while (std::ssize(pairs.values) < count) {
    const Index missing = count - std::ssize(pairs.values);
    const Index room = (factors.size() - count) / block_width - 1;
    const Index most_steps = std::min(2 * usual_steps, room);
    KrylovBasis basis(factors, pairs.blocks, most_steps, random);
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
    basis.collect(ritz, converged, pairs);
  }
  return pairs;
}

}  // namespace taskdict
