#include "learn/shapes/filters.hpp"

#include "core/row_partition.hpp"
#include "linalg/algebra.hpp"
#include "linalg/eigenpairs.hpp"
#include "linalg/vectors.hpp"

namespace taskdict {
namespace {

Eigenpairs second_moments(ConstView rows, Communicator& ranks) {
  const Matrix<double> exact(rows.rows, rows.cols, {rows.data, rows.data + rows.size()});
  Matrix<double> moments = product_of(exact, exact, {.a = Transpose::yes});
  ranks.sum(moments.values());
  return dense_eigenpairs(std::move(moments));
}

}  // namespace

Matrix<float> filtered(ConstView descriptors, const Matrix<float>& filters) {
  if (filters.size() == 0) return Matrix<float>(descriptors);
  Matrix<float> signals = product_of(descriptors, filters);
  for (Index i = 0; i < signals.rows(); ++i) scale_to_unit_norm(signals.row(i));
  return signals;
}

Matrix<float> identity_matrix(Index size) {
  Matrix<float> identity(size, size);
  for (Index j = 0; j < size; ++j) identity(j, j) = 1;
  return identity;
}

Matrix<float> initial_filters(ConstView descriptors, Index count, Communicator& ranks) {
  const Index dimension = descriptors.cols;
  if (count == 0 || count >= dimension) return identity_matrix(dimension);
  const std::vector<Index> largest = numbers_between(dimension - count, dimension);
  return second_moments(descriptors, ranks).vectors.select_rows(largest).transposed().cast<float>();
}

Matrix<float> whitening(ConstView rows, double floor, double scale, Communicator& ranks) {
  const auto [values, vectors] = second_moments(rows, ranks);
  const double trace = std::accumulate(values.begin(), values.end(), 0.0);
  Matrix<double> scaled = vectors;
  for (Index k = 0; k < scaled.rows(); ++k) {
    const double share = values[k] > 0 ? values[k] / trace : 0;
    for (double& entry : scaled.row(k)) entry *= scale / std::sqrt(share + floor);
  }
  return product_of(vectors, scaled, {.a = Transpose::yes}).cast<float>();
}

}  // namespace taskdict
