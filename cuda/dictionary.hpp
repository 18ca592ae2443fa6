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
  Buffer<float> values_;
  View view_;
};

/// H = DDᵀ + λ₂I in float64, with λ₂ raised for each atom that is so long that it would be lost.
class RidgedGram {
 public:
  RidgedGram(const Stream& stream, const Columns& columns, double lambda2);
  MatrixView<const double> view() const { return view_; }
  const double* ridges() const { return ridges_.data(); }

 private:
  Buffer<double> values_;
  Buffer<double> ridges_;
  MatrixView<double> view_;
};

}  // namespace taskdict::gpu
