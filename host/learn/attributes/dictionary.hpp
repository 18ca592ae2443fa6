// The binary dictionary: its fit to given codes, and its products with a block of samples on a
// device.
#pragma once

#include "backend/device_matrix.hpp"
#include "core/bits.hpp"
#include "learn/preprocess/preprocessor.hpp"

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

/// The codes of a block, packed and as the 0s and 1s that products need.
struct BlockCodes {
  /// Rows first … first + count − 1 of `codes`.
  BlockCodes(Backend& backend, const Bits& codes, Index first, Index count);
  /// The bits of the entries of `signs` that are above 0.
  BlockCodes(Backend& backend, DeviceMatrix<> signs);

  /// Copies the packed bits to `codes`, from row `first` on.
  void store(Backend& backend, Bits& codes, Index first) const;

  DeviceMatrix<Word> bits;
  DeviceMatrix<> values;
};

/// matrix += scale · row, in every row.
void add_to_rows(Backend& backend, float scale, const DeviceMatrix<>& row, View matrix);

/// Projects the residuals x − a₀ − Aᵀz onto directions V without forming them. For V = A the
/// projections are the slopes c − Hz of the assignment problem.
class ResidualProjector {
 public:
  ResidualProjector(Backend& backend, const BinaryDictionary& dictionary,
                    const Matrix<float>& directions);

  /// AVᵀ
  ConstView overlaps() const { return overlaps_.view(); }

  /// From now on, `project` is given the inputs of `map`, whose outputs are the samples.
  void see_through(const AffineMap& map);

  /// (X − a₀)Vᵀ
  DeviceMatrix<> project(ConstView samples) const;
  /// Takes ZAVᵀ from that.
  void subtract(const BlockCodes& codes, View projections) const;

 private:
  Backend& backend_;
  DeviceMatrix<> directions_;
  DeviceMatrix<> overlaps_;
  DeviceMatrix<> shift_;  // a₀Vᵀ
};

}  // namespace taskdict
