#include "learn/preprocess/bands.hpp"

#include "core/parallel.hpp"

namespace taskdict {
namespace {

// Each band reaches to the diagonal of its last row.
std::vector<DeviceMatrix<>> bands_of(Backend& backend, const Matrix<float>& square) {
  std::vector<DeviceMatrix<>> bands;
  for (Index first = 0; first < square.rows(); first += band_height) {
    const Index end = std::min(first + band_height, square.rows());
    Matrix<float> band(end - first, end);
    for (Index i = first; i < end; ++i) std::copy_n(&square(i, 0), end, &band(i - first, 0));
    bands.emplace_back(backend, band);
  }
  return bands;
}

Index first_row_of(const DeviceMatrix<>& band) {
  return band.cols() - band.rows();
}

}  // namespace

GramSum::GramSum(Backend& backend, Index order)
    : backend_(backend), bands_(bands_of(backend, {order, order})) {}

void GramSum::add(ConstView columns) {
  const DeviceInput input(backend_, columns);
  for (DeviceMatrix<>& band : bands_) {
    backend_.multiply(input.view().slice(first_row_of(band), band.rows()),
                      input.view().slice(0, band.cols()), {.b = Transpose::yes, .keep = 1},
                      band.view());
  }
}

Matrix<double> GramSum::total(Communicator& ranks) const {
  Matrix<double> sum(bands_.back().cols(), bands_.back().cols());
  for (const DeviceMatrix<>& band : bands_) {
    Matrix<float> rows = band.download();
    ranks.sum(rows.values());
    for (Index i = 0; i < rows.rows(); ++i)
      std::ranges::copy(rows.row(i), &sum(first_row_of(band) + i, 0));
  }
  return sum;
}

LowerTriangle::LowerTriangle(Backend& backend, const Matrix<float>& matrix)
    : backend_(backend), bands_(bands_of(backend, matrix)) {}

Matrix<float> LowerTriangle::times(ConstView columns) const {
  const DeviceInput input(backend_, columns);
  Matrix<float> result(columns.rows, columns.cols);
  fill_from_device(backend_, result.view(), [&](View target) {
    for (const DeviceMatrix<>& band : bands_) {
      backend_.multiply(band.view(), input.view().slice(0, band.cols()), {},
                        target.slice(first_row_of(band), band.rows()));
    }
  });
  return result;
}

void transpose_into(ConstView source, View target) {
  // Rows may lie a power of two apart, and then the first cache holds a line of only eight.
  constexpr Index depth = 8;
  parallel_blocks(source.cols, 64, [&](Index first, Index count) {
    for (Index top = 0; top < source.rows; top += depth) {
      const Index bottom = std::min(top + depth, source.rows);
      for (Index j = first; j < first + count; ++j) {
        for (Index i = top; i < bottom; ++i) target(j, i) = source(i, j);
      }
    }
  });
}

}  // namespace taskdict
