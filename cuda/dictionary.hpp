// The forms in which kernels read a dictionary.
#pragma once

#include "blas.hpp"
#include "stream.hpp"

namespace taskdict::gpu {

/// Dᵀ
class Columns {
 public:
  Columns(const Stream& stream, ConstView dictionary);
  ConstView view() const { return view_; }

 private:
  DeviceBuffer<float> values_;
  View view_;
};

/// Copies a matrix to float64.
void widen(const Stream& stream, ConstView narrow, double* wide);

/// H = DDᵀ + λ₂I and D in float64, in one allocation. λ₂ is raised for each atom that is so long
/// that it would be lost.
class DictionaryTables {
 public:
  /// Without `with_hessian`, the two matrices have no rows.
  DictionaryTables(const Stream& stream, const Blas& blas, ConstView dictionary, double lambda2,
                   bool with_hessian);

  MatrixView<double> hessian() const { return hessian_; }
  MatrixView<double> wide_atoms() const { return wide_atoms_; }
  /// The λ₂ of each atom, and 1 / √Hⱼⱼ.
  const double* ridges() const { return values_.data(); }
  const double* inverse_norms() const { return values_.data() + hessian_.cols; }

 private:
  DeviceBuffer<double> values_;
  MatrixSpan<double> hessian_;
  MatrixSpan<double> wide_atoms_;
};

}  // namespace taskdict::gpu
