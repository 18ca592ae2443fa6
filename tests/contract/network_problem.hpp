// The arguments of `unroll` and its adjoint on the host, and their answers in plain float64.
#pragma once

#include <numbers>

#include "contract/fixture.hpp"

namespace taskdict {

struct NetworkSize {
  Index signals;
  Index dimension;
  Index atoms;
  Index layers;
};

struct NetworkProblem {
  /// Thresholds have either sign, and three of the segments are empty.
  NetworkProblem(const NetworkSize& size, Random& random)
      : signals(random_matrix(size.signals, size.dimension, random)),
        weights(random_matrix(Network::rows_for(size.dimension, size.atoms, size.layers),
                              size.atoms, random)),
        layers(size.layers),
        offsets{0,           0, size.signals / 7, size.signals / 7, size.signals / 2, size.signals,
                size.signals},
        row_weights(random_matrix(size.signals, 1, random)),
        sum_slopes(random_matrix(6, size.atoms, random)) {
    for (float& weight : weights.values()) weight /= 4;
  }

  Matrix<float> codes(Backend& on) const {
    const auto up = [&](const Matrix<float>& host) { return DeviceMatrix<>(on, host); };
    auto result = up(nans(signals.rows(), weights.cols()));
    on.unroll(up(signals).view(), {up(weights).view(), layers, nonnegative}, result.view());
    return result.download();
  }

  Matrix<float> gradient(Backend& on) const {
    const auto up = [&](const Matrix<float>& host) { return DeviceMatrix<>(on, host); };
    const DeviceMatrix<Index> starts(on, {std::ssize(offsets), 1, offsets});
    auto result = up(nans(weights.rows(), weights.cols()));
    on.unroll_adjoint({up(signals).view(),
                       {up(weights).view(), layers, nonnegative},
                       {starts.data(), up(row_weights).data(), std::ssize(offsets) - 1},
                       activation},
                      up(sum_slopes).view(), result.view());
    return result.download();
  }

  struct Answers {
    Matrix<double> codes;
    double loss = 0;  ///< The pooled sums times `sum_slopes`.
    Matrix<double> gradient;
  };

  /// With `at` in the place of the weights.
  Answers answers(const Matrix<double>& at) const {
    Answers sums{{signals.rows(), at.cols()}, 0, {at.rows(), at.cols()}};
    for (Index s = 0; s < sum_slopes.rows(); ++s) {
      for (Index i = offsets[s]; i < offsets[s + 1]; ++i) add_row(at, s, i, sums);
    }
    return sums;
  }

  Matrix<float> signals;
  Matrix<float> weights;
  Index layers;
  bool nonnegative = false;
  std::vector<Index> offsets;
  Matrix<float> row_weights;
  Activation activation = Activation::atan;
  Matrix<float> sum_slopes;

 private:
  Index lateral_row(Index l, Index k) const {
    return signals.cols() + layers + (l - 1) * weights.cols() + k;
  }

  void add_row(const Matrix<double>& at, Index segment, Index i, Answers& sums) const {
    const Index q = signals.cols();
    const Index v = at.cols();
    Matrix<double> above(layers, v);
    Matrix<double> below(layers, v);
    const auto z = [&](Index l, Index j) { return above(l, j) - below(l, j); };
    for (Index l = 0; l < layers; ++l) {
      for (Index j = 0; j < v; ++j) {
        double input = 0;
        for (Index k = 0; k < q; ++k) input += signals(i, k) * at(k, j);
        for (Index k = 0; l > 0 && k < v; ++k) input += z(l - 1, k) * at(lateral_row(l, k), j);
        above(l, j) = std::max(0.0, input - at(q + l, j));
        below(l, j) = nonnegative ? 0 : std::max(0.0, -input - at(q + l, j));
      }
    }

    Matrix<double> slopes(layers, v);
    const bool plain = activation == Activation::identity;
    for (Index j = 0; j < v; ++j) {
      const double code = sums.codes(i, j) = z(layers - 1, j);
      const double factor =
          (plain ? 1 : 2 / std::numbers::pi) * row_weights(i, 0) * sum_slopes(segment, j);
      sums.loss += factor * (plain ? code : std::atan(code));
      slopes(layers - 1, j) = factor / (plain ? 1 : 1 + code * code);
    }
    for (Index l = layers - 1; l >= 0; --l) {
      for (Index j = 0; j < v; ++j) {
        const double up = above(l, j) > 0 ? slopes(l, j) : 0;
        const double down = below(l, j) > 0 ? slopes(l, j) : 0;
        sums.gradient(q + l, j) += down - up;
        for (Index k = 0; k < q; ++k) sums.gradient(k, j) += signals(i, k) * (up + down);
        for (Index k = 0; l > 0 && k < v; ++k) {
          sums.gradient(lateral_row(l, k), j) += z(l - 1, k) * (up + down);
          slopes(l - 1, k) += at(lateral_row(l, k), j) * (up + down);
        }
      }
    }
  }
};

inline void expect_plain_answers(const NetworkProblem& problem, Backend& backend) {
  const NetworkProblem::Answers expected = problem.answers(problem.weights.cast<double>());
  EXPECT_LT(relative_error(problem.codes(backend), expected.codes), 1e-6);
  EXPECT_LT(relative_error(problem.gradient(backend), expected.gradient), 1e-5);
}

}  // namespace taskdict
