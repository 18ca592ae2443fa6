// Symmetric and triangular products in float32 on a back end. It only has general products, so the
// lower triangle is cut into bands of rows, which halves the work. Here a sample is a column.
#pragma once

#include "backend/host_operands.hpp"
#include "core/communicator.hpp"

namespace taskdict {

/// The rows of a band. With no more than these, nothing is saved.
constexpr Index band_height = 384;

/// Σ xxᵀ
class GramSum {
 public:
  GramSum(Backend& backend, Index order);

  void add(ConstView columns);
  /// Over all ranks. Entries above the diagonal have no meaning.
  Matrix<double> total(Communicator& ranks) const;

 private:
  Backend& backend_;
  std::vector<DeviceMatrix<>> bands_;
};

class LowerTriangle {
 public:
  /// `matrix` has zeros above its diagonal.
  LowerTriangle(Backend& backend, const Matrix<float>& matrix);

  Matrix<float> times(ConstView columns) const;

 private:
  Backend& backend_;
  std::vector<DeviceMatrix<>> bands_;
};

/// Writes the transpose of `source` to `target`.
void transpose_into(ConstView source, View target);

}  // namespace taskdict
