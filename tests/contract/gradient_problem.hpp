#pragma once

#include <cmath>
#include <numbers>

#include "backend/device_matrix.hpp"
#include "linalg/algebra.hpp"

namespace taskdict {

inline Matrix<float> nans(Index rows, Index cols) {
  return {rows, cols, std::vector<float>(rows * cols, NAN)};
}

/// The slopes of loss(point) in each entry.
template <class T, class Loss>
Matrix<double> central_differences(Matrix<T> point, T step, const Loss& loss) {
  Matrix<double> differences(point.rows(), point.cols());
  for (Index i = 0; i < point.size(); ++i) {
    const T entry = point.data()[i];
    point.data()[i] = entry + step;
    const double above = loss(point);
    point.data()[i] = entry - step;
    differences.data()[i] = (above - loss(point)) / (2 * step);
    point.data()[i] = entry;
  }
  return differences;
}

/// The arguments of `back_propagate`, on the host.
struct GradientProblem {
  Matrix<float> signals;
  Matrix<float> dictionary;
  double lambda2;
  Matrix<float> codes;
  std::vector<Index> offsets;
  Matrix<float> weights;
  Activation activation;
  Matrix<float> sum_slopes;

  Matrix<float> solve(Backend& on, Matrix<float>* signal_slopes = nullptr) const {
    const DeviceMatrix<Index> starts(on, {std::ssize(offsets), 1, offsets});
    const auto up = [&](const Matrix<float>& host) { return DeviceMatrix<>(on, host); };
    auto gradient = up(nans(dictionary.rows(), dictionary.cols()));
    auto slopes = up(nans(signal_slopes != nullptr ? signals.rows() : 0, signals.cols()));
    on.back_propagate({up(signals).view(), up(dictionary).view(), lambda2, up(codes).view(),
                       Segments{starts.data(), up(weights).data(), sum_slopes.rows()}, activation},
                      up(sum_slopes).view(), gradient.view(), slopes.view());
    if (signal_slopes != nullptr) *signal_slopes = slopes.download();
    return gradient.download();
  }
};

struct PlainSlopes {
  Matrix<double> dictionary;
  Matrix<double> signals;
};

/// Adds the term β(x − Dᵀz)ᵀ − z(Dᵀβ)ᵀ of one row, from a dense solve in float64.
inline void add_term(const GradientProblem& problem, Index segment, Index row,
                     PlainSlopes& slopes) {
  Matrix<double>& gradient = slopes.dictionary;
  std::vector<Index> support;
  for (Index k = 0; k < gradient.rows(); ++k) {
    if (problem.codes(row, k) != 0) support.push_back(k);
  }
  const Index size = std::ssize(support);
  const Matrix<double> atoms = problem.dictionary.select_rows(support).cast<double>();
  Matrix<double> system = product_of(atoms, atoms, {.b = Transpose::yes});
  Matrix<double> code(size, 1);
  Matrix<double> beta(size, 1);
  for (Index i = 0; i < size; ++i) {
    const double z = code(i, 0) = problem.codes(row, support[i]);
    const bool plain = problem.activation == Activation::identity;
    system(i, i) += problem.lambda2;
    beta(i, 0) = (plain ? 1 : 2 / std::numbers::pi / (1 + z * z)) * problem.weights(row, 0) *
                 problem.sum_slopes(segment, support[i]);
  }
  solve_in_place(system.view(), beta.view());
  const Matrix<double> fit = product_of(atoms, code, {.a = Transpose::yes});
  const Matrix<double> image = product_of(atoms, beta, {.a = Transpose::yes});
  std::ranges::copy(image.values(), slopes.signals.row(row).begin());
  for (Index i = 0; i < size; ++i) {
    for (Index j = 0; j < gradient.cols(); ++j) {
      gradient(support[i], j) +=
          beta(i, 0) * (problem.signals(row, j) - fit(j, 0)) - code(i, 0) * image(j, 0);
    }
  }
}

inline PlainSlopes plain_slopes(const GradientProblem& problem) {
  const Index q = problem.signals.cols();
  PlainSlopes slopes{{problem.dictionary.rows(), q}, {problem.signals.rows(), q}};
  for (Index s = 0; s < problem.sum_slopes.rows(); ++s) {
    for (Index i = problem.offsets[s]; i < problem.offsets[s + 1]; ++i) {
      add_term(problem, s, i, slopes);
    }
  }
  return slopes;
}

}  // namespace taskdict
