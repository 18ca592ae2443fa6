#include <vector>

#include "core/matrix.hpp"
#include "core/parallel.hpp"
#include "cpu/operations.hpp"
#include "cpu/simd.hpp"

namespace taskdict::cpu {
namespace {

// Few enough rows to stay in cache, and for a float32 sum to stay accurate.
constexpr Index piece_rows = 256;

struct Piece {
  Index segment;
  Index first;
  Index count;
};

std::vector<Piece> cut_into_pieces(const Segments& segments) {
  std::vector<Piece> pieces;
  for (Index s = 0; s < segments.count; ++s) {
    const Index end = segments.offsets[s + 1];
    for (Index first = segments.offsets[s]; first < end; first += piece_rows) {
      pieces.push_back({s, first, std::min(piece_rows, end - first)});
    }
  }
  return pieces;
}

}  // namespace

void pool(ConstView codes, const Segments& segments, Activation activation, View sums) {
  const std::vector<Piece> pieces = cut_into_pieces(segments);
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

void pool_adjoint(ConstView codes, const Segments& segments, Activation activation,
                  ConstView sum_slopes, View code_slopes) {
  const std::vector<Piece> pieces = cut_into_pieces(segments);
  parallel_for(std::ssize(pieces), [&](Index p) {
    const auto [segment, first, count] = pieces[p];
    simd().unpool(codes.slice(first, count), segments.weights + first, activation,
                  sum_slopes.row(segment), code_slopes.row(first));
  });
}

}  // namespace taskdict::cpu
