#pragma once

#include "core/bits.hpp"
#include "taskdict/matrix.hpp"

namespace taskdict {

/// outputs = biases + Wᵀ · inputs
struct LinearMap {
  Matrix<double> weights;  ///< inputs × outputs
  Matrix<double> biases;   ///< 1 × outputs
};

/// The first, if several are equal.
inline int largest_output(std::span<const float> outputs) {
  return static_cast<int>(std::ranges::max_element(outputs) - outputs.begin());
}

/// The principal axes of the training samples' reconstructions, found from K × K matrices alone.
/// The coordinates f = B(z − z̄) keep the distances of the reconstructions, but for one factor that
/// gives them unit mean square norm. Axes along which no sample varies are left out, since no
/// penalised fit would use them; if that is all of them, there is one coordinate, which is 0.
class PrincipalAxes {
 public:
  PrincipalAxes(const Bits& codes, const Matrix<float>& atoms);

  /// FᵀF over the training samples is diagonal, with these entries.
  std::span<const double> scatters() const { return scatters_; }

  /// F, with a row for each code.
  template <class T>
  Matrix<T> coordinates(const Bits& codes) const;
  /// Bv for each column v.
  Matrix<double> along(const Matrix<double>& columns) const;
  /// The same outputs from codes as `map` gives from their coordinates.
  LinearMap from_codes(LinearMap map) const;

 private:
  Matrix<double> mean_code_;  ///< z̄: 1 × K
  Matrix<double> basis_;      ///< B: axes × K
  std::vector<double> scatters_;
};

}  // namespace taskdict
