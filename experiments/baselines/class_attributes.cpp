#include "baselines/class_attributes.hpp"

#include <cmath>
#include <limits>

#include "linalg/algebra.hpp"
#include "linalg/eigenpairs.hpp"
#include "linalg/vectors.hpp"

namespace taskdict {
namespace {

double dot(std::span<const double> a, std::span<const double> b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

Matrix<double> label_means(ConstView samples, const TargetSet& targets) {
  Matrix<double> means(std::ssize(targets.names), samples.cols);
  std::vector<double> counts(means.rows());
  for (Index i = 0; i < samples.rows; ++i) {
    for (const int c : targets.labels[i]) {
      ++counts[c];
      for (Index j = 0; j < means.cols(); ++j) means(c, j) += samples(i, j);
    }
  }
  for (Index c = 0; c < means.rows(); ++c) {
    for (double& entry : means.row(c)) entry /= std::max(counts[c], 1.0);
  }
  return means;
}

// The unit vector with a sum of 0 and the least aᵀMa, in a Krylov space from a random start. That
// is exact for small orders, and for a thousand classes far cheaper than all the eigenpairs.
Matrix<double> lowest_balanced_vector(const Matrix<double>& matrix, Random& random) {
  constexpr Index most_steps = 40;
  constexpr double exhausted = 1e-20;
  const Index order = matrix.rows();
  Matrix<double> basis(1, order, std::vector(order, 1 / std::sqrt(order)));
  Matrix<double> images(0, order);
  Matrix<double> next(1, order);
  for (double& entry : next.values()) entry = random.normal();
  while (images.rows() < std::min(most_steps, order - 1)) {
    const double before = squared_norm(next.values());
    for (int pass = 0; pass < 2; ++pass) {
      const Matrix<double> along = product_of(next, basis, {.b = Transpose::yes});
      multiply_into<double>(along.view(), basis.view(), {.scale = -1, .keep = 1}, next.view());
    }
    if (squared_norm(next.values()) <= exhausted * before) break;
    scale_to_unit_norm(next.values());
    basis = stacked(basis, next);
    for (Index c = 0; c < order; ++c) next(0, c) = dot(matrix.row(c), basis.row(basis.rows() - 1));
    images = stacked(images, next);
  }
  basis = basis.select_rows(numbers_between(1, basis.rows()));
  const Eigenpairs ritz = dense_eigenpairs(product_of(basis, images, {.b = Transpose::yes}));
  return product_of(ritz.vectors.select_rows(numbers_between(0, 1)), basis);
}

}  // namespace

Matrix<float> random_attributes(Index classes, Index count, Random random) {
  Matrix<float> table(classes, count);
  std::vector<Index> order = numbers_between(0, classes);
  for (Index k = 0; k < count; ++k) {
    random.shuffle(order);
    for (Index c = 0; c < classes; ++c) table(order[c], k) = c < classes / 2 ? 1 : -1;
  }
  return table;
}

Matrix<double> proximity_laplacian(ConstView samples, const TargetSet& targets) {
  constexpr Index neighbours = 5;
  const Matrix<double> means = label_means(samples, targets);
  const Matrix<double> gram = product_of(means, means, {.b = Transpose::yes});
  const Index order = means.rows();
  const auto distance = [&](Index c, Index d) {
    return std::max(gram(c, c) + gram(d, d) - 2 * gram(c, d), 0.0);
  };
  double mean = std::numeric_limits<float>::min();
  for (Index c = 0; c < order; ++c) {
    for (Index d = 0; d < order; ++d) mean += distance(c, d) / (order * (order - 1));
  }

  Matrix<double> laplacian(order, order);
  double degrees = 0;
  for (Index c = 0; c < order; ++c) {
    std::vector<Index> others = numbers_between(0, order);
    std::erase(others, c);
    std::ranges::sort(others, {}, [&](Index d) { return std::pair(distance(c, d), d); });
    for (const Index d : std::span(others).first(std::min(neighbours, order - 1))) {
      if (laplacian(c, d) != 0) continue;
      const double weight = std::exp(-distance(c, d) / mean);
      laplacian(c, d) = laplacian(d, c) = -weight;
      laplacian(c, c) += weight;
      laplacian(d, d) += weight;
      degrees += 2 * weight;
    }
  }
  for (double& entry : laplacian.values()) entry *= order / degrees;
  return laplacian;
}

// Exact eigenvectors of L would stay eigenvectors, and come round again once there are more
// attributes than classes. Setting the small entries to 0 keeps later columns new.
Matrix<float> designed_attributes(const Matrix<double>& laplacian, Index count, double novelty,
                                  Random random) {
  const Index classes = laplacian.rows();
  const double small = 0.5 / std::sqrt(classes);
  Matrix<double> cost = laplacian;
  Matrix<float> table(classes, count);
  for (Index k = 0; k < count; ++k) {
    Matrix<double> column = lowest_balanced_vector(cost, random);
    for (double& entry : column.values()) entry = std::abs(entry) < small ? 0 : entry;
    for (Index c = 0; c < classes; ++c) {
      table(c, k) = static_cast<float>(column(0, c));
      for (Index d = 0; d < classes; ++d) cost(c, d) += novelty * column(0, c) * column(0, d);
    }
  }
  return table;
}

Matrix<float> discriminative_attributes(const Matrix<float>& outputs, const TargetSet& targets) {
  const Index classes = std::ssize(targets.names);
  Matrix<float> table(classes, outputs.cols());
  std::vector<double> counts(classes, 1e-9);
  for (const std::vector<int>& labels : targets.labels) {
    for (const int label : labels) ++counts[label];
  }
  parallel_for(outputs.cols(), [&](Index k) {
    // The share of each class that has the bit, and to break ties its mean output.
    std::vector<std::pair<double, double>> means(classes);
    for (Index i = 0; i < outputs.rows(); ++i) {
      for (const int label : targets.labels[i]) {
        means[label].first += outputs(i, k) > 0 ? 1 : 0;
        means[label].second += outputs(i, k);
      }
    }
    std::vector<Index> order = numbers_between(0, classes);
    std::ranges::stable_sort(order, {}, [&](Index c) {
      return std::pair(means[c].first / counts[c], means[c].second / counts[c]);
    });
    for (Index place = 0; place < classes; ++place)
      table(order[place], k) = place < classes / 2 ? -1 : 1;
  });
  return table;
}

}  // namespace taskdict
