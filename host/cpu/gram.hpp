#pragma once

#include <algorithm>
#include <cmath>

#include "cpu/aligned.hpp"
#include "cpu/simd.hpp"

namespace taskdict::cpu {

/// A dictionary in the form that the solvers share, in float64. With G = DDᵀ + λ₂I and c = Dx, a
/// code minimises ½zᵀGz − cᵀz + λ‖z‖₁.
class Gram {
 public:
  Gram(ConstView dictionary, double lambda2);

  Index atoms() const { return atoms_; }
  Index dimension() const { return dimension_; }
  Index width() const { return padded(atoms_); }
  /// The norm of the shortest atom that is not zero; 1 if all are.
  double shortest_atom() const { return shortest_atom_; }

  /// G.
  Rows matrix() const { return {matrix_.data(), width(), width()}; }
  double operator()(Index i, Index j) const { return matrix_[i * width() + j]; }
  /// Dᵀ, whose rows combine to c with the entries of x as weights.
  Rows transposed_dictionary() const { return {transposed_.data(), width(), width()}; }

  /// An estimate, from just above, of G's largest eigenvalue.
  double lipschitz_constant() const;

 private:
  Index atoms_;
  Index dimension_;
  double shortest_atom_ = HUGE_VAL;
  AlignedDoubles transposed_;
  AlignedDoubles matrix_;
};

/// A workspace for c = Dx.
class Correlation {
 public:
  explicit Correlation(const Gram& gram)
      : gram_(gram), signal_(padded(gram.dimension())), values_(gram.width()) {}

  void compute(const float* signal) {
    std::copy_n(signal, gram_.dimension(), signal_.data());
    simd_.combine(gram_.transposed_dictionary(), signal_.data(), gram_.dimension(), values_.data());
  }

  /// ‖x‖.
  double signal_norm() const {
    double square = 0;
    simd_.dots({signal_.data(), 0, std::ssize(signal_)}, signal_.data(), 1, &square);
    return std::sqrt(square);
  }

  const double* data() const { return values_.data(); }
  double operator[](Index atom) const { return values_[atom]; }

 private:
  const Simd& simd_ = simd();
  const Gram& gram_;
  AlignedDoubles signal_;
  AlignedDoubles values_;
};

}  // namespace taskdict::cpu
