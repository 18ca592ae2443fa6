// The gradient of the pooled sums in the dictionary, in one pass over the signals and their codes.
#include "backend/cpu/active_set.hpp"
#include "backend/cpu/memory.hpp"
#include "backend/cpu/operations.hpp"
#include "taskdict/matrix.hpp"

namespace taskdict::cpu {
namespace {

/// The term of one row with any support, from a factor of its own.
class RowGradient {
 public:
  RowGradient(const Forward& forward, const Gram& gram)
      : forward_(forward),
        system_(gram),
        support_(gram.atoms()),
        slopes_(gram.width()),
        beta_(gram.width()),
        residual_(gram.dimension()),
        image_(gram.dimension()) {}

  void add(Index row, const float* sum_slope, View gradient, View signal_slopes) {
    const float* code = forward_.codes.row(row);
    const Index size = simd_.nonzeros(code, forward_.codes.cols, support_.data());
    for (Index i = 0; i < size; ++i) {
      const int atom = support_[i];
      slopes_[i] = forward_.segments.weights[row] * derivative(code[atom]) * sum_slope[atom];
    }
    system_.assign(std::span(support_).first(size));
    system_.solve(slopes_.data(), beta_.data());

    const Index q = gradient.cols;
    std::copy_n(forward_.signals.row(row), q, residual_.begin());
    std::ranges::fill(image_, 0.0F);
    for (Index i = 0; i < size; ++i) {
      const float* atom = forward_.dictionary.row(support_[i]);
      simd_.add_floats(-code[support_[i]], atom, q, residual_.data());
      simd_.add_floats(static_cast<float>(beta_[i]), atom, q, image_.data());
    }
    for (Index i = 0; i < size; ++i) {
      float* sum = gradient.row(support_[i]);
      simd_.add_floats(static_cast<float>(beta_[i]), residual_.data(), q, sum);
      simd_.add_floats(-code[support_[i]], image_.data(), q, sum);
    }
    if (signal_slopes.rows > 0) std::ranges::copy(image_, signal_slopes.row(row));
  }

 private:
  double derivative(double entry) const {
    const bool squashes = forward_.activation == Activation::atan;
    return squashes ? two_over_pi / (1 + entry * entry) : 1;
  }

  const Simd& simd_ = simd();
  const Forward& forward_;
  UpdatedSystem system_;
  std::vector<int> support_;
  AlignedDoubles slopes_;
  AlignedDoubles beta_;
  std::vector<float> residual_;  // x − Dᵀz
  std::vector<float> image_;     // Dᵀβ
};

}  // namespace

void back_propagate(const Forward& forward, ConstView sum_slopes, RegionTable& table, View gradient,
                    View signal_slopes) {
  const Gram gram(forward.dictionary, forward.lambda2);
  const bool tabulate = supports_recur(forward.codes);
  if (tabulate) table.clear();
  Workspaces<RowGradient> workspaces(forward, gram);

  const std::vector<Piece> pieces = cut_into_pieces(forward.segments, 1152);
  Matrix<float> parts(std::ssize(pieces), gradient.size());
  parallel_for(parts.rows(), [&](Index p) {
    const Piece& piece = pieces[p];
    const float* sum_slope = sum_slopes.row(piece.segment);
    const View part{parts.row(p).data(), gradient.rows, gradient.cols};
    const std::vector<Index> left =
        tabulate ? gradient_by_regions(forward, piece, sum_slope, gram, table, part, signal_slopes)
                 : numbers_between(piece.first, piece.first + piece.count);
    for (const Index row : left) workspaces.own().add(row, sum_slope, part, signal_slopes);
  });

  Matrix<double> total(1, gradient.size());
  for (Index p = 0; p < parts.rows(); ++p) {
    for (Index j = 0; j < parts.cols(); ++j) total(0, j) += parts(p, j);
  }
  std::ranges::copy(total.cast<float>().values(), gradient.data);
}

}  // namespace taskdict::cpu
