// Shift-and-invert block Lanczos.
#pragma once

#include <optional>
#include <vector>

#include "core/random.hpp"
#include "linalg/eigenpairs.hpp"
#include "linalg/sparse/ldlt.hpp"

namespace taskdict {

/// Block Lanczos on S = (A − σI)⁻¹: orthonormal blocks V₀, V₁ …, also orthogonal to the
/// eigenvectors `found` before, for which SVⱼ = Vⱼ₋₁Bⱼ₋₁ᵀ + VⱼAⱼ + Vⱼ₊₁Bⱼ.
class KrylovBasis {
 public:
  KrylovBasis(const ShiftedFactors& factors, Blocks found, Index most_steps, Random& random);

  Index steps() const { return std::ssize(diagonal_); }

  /// One more than the steps.
  Blocks blocks() const { return store_.blocks(); }

  void extend();

  /// The eigenpairs of S's projection, the block tridiagonal matrix of the Aⱼ and Bⱼ.
  Eigenpairs ritz_pairs() const;

  /// Sx − θx for the Ritz vector x with these coordinates. It lies in the newest block.
  BlockRow residual(std::span<const double> coordinates) const;

 private:
  Square orthonormalise_newest();

  const ShiftedFactors& factors_;
  Blocks found_;
  BlockStore store_;
  std::vector<BlockRow> sum_;     ///< Of all blocks but the newest, negated.
  Index clean_ = 0;               ///< The last block that was orthogonalised against all others.
  std::vector<Square> diagonal_;  ///< Aⱼ
  std::vector<Square> below_;     ///< Bⱼ
};

/// Eigenpairs in no particular order. Vector i is column i % block_width of block i / block_width;
/// columns beyond the last vector are zero.
struct BlockedPairs {
  std::vector<double> values;
  BlockStore vectors;
};

/// The eigenpairs of A within `radius` of the factors' shift, of which there are known to be
/// `count`, by block Lanczos on (A − σI)⁻¹. Gives nothing if it cannot find exactly that many.
std::optional<BlockedPairs> eigenpairs_near_shift(const ShiftedFactors& factors, double radius,
                                                  Index count, Random random);

}  // namespace taskdict
