#pragma once

#include "contract/backend.hpp"
#include "core/bits.hpp"

namespace taskdict {

/// A sample is about a₀ + Aᵀz, for its binary code z.
struct BinaryDictionary {
  Matrix<float> atoms;   ///< A: K × D
  Matrix<float> offset;  ///< a₀: 1 × D
};

/// The best dictionary for given codes of centred samples, with the sums that it came from.
struct AtomFit {
  BinaryDictionary dictionary;
  Matrix<float> usage;    ///< z̄: 1 × K
  Matrix<float> scatter;  ///< M = ZᵀZ − N z̄ᵀz̄ + ρI
  Matrix<float> sums;     ///< ZᵀX
};

/// A = M⁻¹ZᵀX and a₀ = −z̄A. `by_atom` is Zᵀ.
AtomFit fit_atoms(Backend& backend, const Bits& by_atom, Matrix<float> sums, double rho);

/// The rows of Zᵀ that tell samples apart: those that are not constant, and neither equal to an
/// earlier row nor its complement.
std::vector<Index> informative_atoms(const Bits& by_atom);

}  // namespace taskdict
