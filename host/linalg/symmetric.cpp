#include "linalg/symmetric.hpp"

#include <cblas.h>

#include "linalg/algebra.hpp"

namespace taskdict {
namespace {

constexpr Index band_rows = 256;

}  // namespace

void add_gram(const Matrix<double>& a, Matrix<double>& sum) {
  const Index bands = block_count(a.rows(), band_rows);
  parallel_for(bands, [&](Index task) {
    const Index first = (bands - 1 - task) * band_rows;  // The longest band first.
    const Index count = std::min(band_rows, a.rows() - first);
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, count, first + count, a.cols(), 1,
                a.row(first).data(), a.cols(), a.data(), a.cols(), 1, sum.row(first).data(),
                sum.cols());
  });
}

bool invert_factor(Matrix<double>& matrix) {
  if (factorise(matrix.view()) != 0) return false;
  const Index order = matrix.rows();
  Matrix<double> inverse(order, order);
  parallel_blocks(order, band_rows, [&](Index first, Index count) {
    for (Index j = first; j < first + count; ++j) inverse(j, j) = 1;
    cblas_dtrsm(CblasRowMajor, CblasLeft, CblasLower, CblasNoTrans, CblasNonUnit, order - first,
                count, 1, &matrix(first, first), order, &inverse(first, first), order);
  });
  matrix = std::move(inverse);
  return true;
}

}  // namespace taskdict
