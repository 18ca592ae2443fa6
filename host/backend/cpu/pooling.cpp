#include <vector>

#include "backend/cpu/operations.hpp"
#include "backend/cpu/pieces.hpp"
#include "backend/cpu/simd.hpp"
#include "core/parallel.hpp"
#include "taskdict/matrix.hpp"

namespace taskdict::cpu {

void pool(ConstView codes, const Segments& segments, Activation activation, View sums) {
  const std::vector<Piece> pieces = cut_into_pieces(segments, 256);
  Matrix<float> parts(std::ssize(pieces), codes.cols);
  parallel_for(parts.rows(), [&](Index p) {
    const auto [segment, first, count] = pieces[p];
    simd().pool(codes.slice(first, count), segments.weights + first, activation,
                parts.row(p).data());
  });

  Matrix<double> totals(sums.rows, sums.cols);
  for (Index p = 0; p < parts.rows(); ++p) {
    for (Index j = 0; j < codes.cols; ++j) totals(pieces[p].segment, j) += parts(p, j);
  }
  std::copy_n(totals.cast<float>().data(), sums.size(), sums.data);
}

}  // namespace taskdict::cpu
