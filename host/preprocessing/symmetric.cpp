#include "preprocessing/symmetric.hpp"

#include <cblas.h>

#include "core/parallel.hpp"

extern "C" void dpotrf_(const char* triangle, const int* order, double* matrix, const int* stride,
                        int* info, std::size_t length);

namespace taskdict {
namespace {

constexpr Index band_rows = 256;

// sum += scale · AAᵀ, for `order` rows of `depth` entries. The rows of `sum` are `stride` apart.
void add_lower_products(double scale, const double* a, Index a_stride, Index order, Index depth,
                        double* sum, Index stride) {
  const Index bands = block_count(order, band_rows);
  parallel_for(bands, [&](Index task) {
    const Index first = (bands - 1 - task) * band_rows;  // The longest band first.
    const Index count = std::min(band_rows, order - first);
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, count, first + count, depth, scale,
                a + first * a_stride, a_stride, a, a_stride, 1, sum + first * stride, stride);
  });
}

// Cholesky's factor, a panel of columns after another.
bool factor_in_place(Matrix<double>& matrix) {
  const int order = matrix.rows();
  for (Index first = 0; first < order; first += band_rows) {
    const int width = std::min(band_rows, order - first);
    const Index next = first + width;
    int failed_row = 0;
    // LAPACK's upper triangle, column by column, is our lower one.
    dpotrf_("U", &width, &matrix(first, first), &order, &failed_row, 1);
    if (failed_row != 0) return false;
    if (next == order) break;
    parallel_blocks(order - next, band_rows, [&](Index row, Index count) {
      cblas_dtrsm(CblasRowMajor, CblasRight, CblasLower, CblasTrans, CblasNonUnit, count, width, 1,
                  &matrix(first, first), order, &matrix(next + row, first), order);
    });
    add_lower_products(-1, &matrix(next, first), order, order - next, width, &matrix(next, next),
                       order);
  }
  return true;
}

}  // namespace

void add_gram(const Matrix<double>& a, Matrix<double>& sum) {
  add_lower_products(1, a.data(), a.cols(), a.rows(), a.cols(), sum.data(), sum.cols());
}

bool invert_factor(Matrix<double>& matrix) {
  if (!factor_in_place(matrix)) return false;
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
