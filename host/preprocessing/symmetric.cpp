#include "preprocessing/symmetric.hpp"

#include <cblas.h>

#include "core/parallel.hpp"

extern "C" {
void dpotrf_(const char* triangle, const int* order, double* matrix, const int* stride, int* info,
             std::size_t length);
void dtrtri_(const char* triangle, const char* diagonal, const int* order, double* matrix,
             const int* stride, int* info, std::size_t triangle_length,
             std::size_t diagonal_length);
}

namespace taskdict {
namespace {

constexpr Index band_rows = 256;

}  // namespace

void add_gram(const Matrix<double>& a, Matrix<double>& sum) {
  const Index order = a.cols();
  const Index bands = block_count(order, band_rows);
  parallel_for(bands, [&](Index task) {
    const Index first = (bands - 1 - task) * band_rows;  // The longest band first.
    const Index count = std::min(band_rows, order - first);
    cblas_dgemm(CblasRowMajor, CblasTrans, CblasNoTrans, count, first + count, a.rows(), 1,
                &a(0, first), order, a.data(), order, 1, &sum(first, 0), order);
  });
}

bool invert_factor(Matrix<double>& matrix) {
  const int order = matrix.rows();
  int failed_row = 0;
  // LAPACK's upper triangle, column by column, is our lower one.
  dpotrf_("U", &order, matrix.data(), &order, &failed_row, 1);
  if (failed_row == 0) dtrtri_("U", "N", &order, matrix.data(), &order, &failed_row, 1, 1);
  for (Index i = 0; i < order; ++i) std::ranges::fill(matrix.row(i).subspan(i + 1), 0);
  return failed_row == 0;
}

void multiply_rows(const Matrix<double>& triangle, Matrix<double>& rows) {
  const Index order = triangle.rows();
  parallel_blocks(rows.rows(), band_rows, [&](Index first, Index count) {
    cblas_dtrmm(CblasRowMajor, CblasRight, CblasLower, CblasTrans, CblasNonUnit, count, order, 1,
                triangle.data(), order, &rows(first, 0), order);
  });
}

}  // namespace taskdict
