#include "linalg/eigenpairs.hpp"

#include <cblas.h>

#include <stdexcept>

// OpenBLAS holds LAPACK, but has no header for it. Fortran appends the lengths of the two strings.
extern "C" void dsyevd_(const char* job, const char* triangle, const blasint* size, double* matrix,
                        const blasint* stride, double* values, double* work,
                        const blasint* work_size, blasint* integer_work,
                        const blasint* integer_work_size, blasint* status, std::size_t job_length,
                        std::size_t triangle_length);

namespace taskdict {

Eigenpairs dense_eigenpairs(Matrix<double> matrix) {
  const auto size = static_cast<blasint>(matrix.rows());
  const blasint work_size = 1 + 70 * size + 2 * size * size;
  const blasint integer_work_size = 3 + 5 * size;
  std::vector<double> values(size);
  std::vector<double> work(work_size);
  std::vector<blasint> integer_work(integer_work_size);
  blasint status = 0;
  // LAPACK's columns are our rows, so its upper triangle is our lower one.
  dsyevd_("V", "U", &size, matrix.data(), &size, values.data(), work.data(), &work_size,
          integer_work.data(), &integer_work_size, &status, 1, 1);
  if (status != 0) throw std::runtime_error("LAPACK's dense eigensolver did not converge");
  return {std::move(values), std::move(matrix)};
}

}  // namespace taskdict
