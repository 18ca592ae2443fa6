#pragma once

#include <algorithm>
#include <cmath>

#include "backend/cpu/memory.hpp"
#include "backend/cpu/simd.hpp"

namespace taskdict::cpu {

/// A dictionary in the form that the solvers share. With G = DDᵀ + λ₂I and c = Dx, a
/// code minimises ½zᵀGz − cᵀz + λ‖z‖₁.
class Gram {
 public:
  /// Of floats or doubles.
  template <class T>
  Gram(MatrixView<T> dictionary, double lambda2);

  Index atoms() const { return atoms_; }
  Index dimension() const { return dimension_; }
  Index width() const { return padded(atoms_); }
  double longest_atom() const { return longest_atom_; }

  /// The slope at which an atom enters a code: past λ by 10⁻⁹ of the largest slope that the
  /// shortest atom could have. The gradient jumps with the support, so float32 would be too coarse.
  double entry_threshold(double lambda, double signal_norm) const {
    return lambda + 1e-9 * shortest_atom_ * signal_norm;
  }

  /// G.
  PaddedRows matrix() const { return {matrix_.data(), width(), width()}; }
  double operator()(Index i, Index j) const { return matrix_[i * width() + j]; }
  /// Dᵀ, whose rows combine to c with the entries of x as weights.
  PaddedRows transposed_dictionary() const { return {transposed_.data(), width(), width()}; }

  /// D in float32, with rows padded to whole vectors.
  const float* atom(Index k) const { return &by_atom_[k * atom_stride()]; }
  Index atom_stride() const { return (dimension_ + 15) & ~15; }
  /// Entry j of every atom in float32, padded to pairs of vectors.
  const float* entries(Index j) const { return &by_entry_[j * entry_stride()]; }
  Index entry_stride() const { return (atoms_ + 31) & ~31; }

  /// An estimate, from just above, of G's largest eigenvalue.
  double lipschitz_constant() const;

 private:
  Index atoms_;
  Index dimension_;
  double shortest_atom_ = HUGE_VAL;  // Of those that are not zero; 1 if all are.
  double longest_atom_ = 0;
  AlignedDoubles transposed_;
  AlignedDoubles matrix_;
  AlignedFloats by_atom_;
  AlignedFloats by_entry_;
};

/// A workspace for c = Dx.
class Correlation {
 public:
  explicit Correlation(const Gram& gram)
      : gram_(gram), signal_(padded(gram.dimension())), values_(gram.width()) {}

  template <class T>
  void compute(const T* signal) {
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
