// The forms in which kernels read a dictionary. They are made afresh on the GPU for every call.
#pragma once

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

/// Dᵀ, and H = DDᵀ + λ₂I in float64, with λ₂ raised for each atom that is so long that it would be
/// lost. They take one allocation and one launch.
class DictionaryTables {
 public:
  DictionaryTables(const Stream& stream, ConstView dictionary, double lambda2);
  MatrixView<double> hessian() const { return hessian_; }
  const double* ridges() const { return hessian_.row(hessian_.rows); }
  ConstView columns() const { return columns_; }

 private:
  DeviceBuffer<double> values_;
  MatrixSpan<double> hessian_;
  View columns_;
};

}  // namespace taskdict::gpu
