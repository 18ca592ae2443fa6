#include "learn/shapes/views.hpp"
#include <numbers>
#include "linalg/algebra.hpp"
#include "linalg/eigenpairs.hpp"
#include "linalg/vectors.hpp"

namespace taskdict {
namespace {

// Entries of a bag vary with their size, and their roots about equally.
std::vector<float> signed_roots(std::span<const float> entries) {
  std::vector<float> roots;
  for (const float entry : entries)
    roots.push_back(std::copysign(std::sqrt(std::abs(entry)), entry));
  return roots;
}

std::vector<float> view_of_shape(const ShapeView& view, const DescribedShape& shape) {
  switch (view.kind) {
    case ViewKind::vector: {
      if (shape.shape.descriptors.rows() == 0) return {};
      std::vector<float> roots =
          signed_roots(shape.shape.descriptors.row(0).subspan(view.first, view.width));
      scale_to_unit_norm(std::span(roots));
      return roots;
    }
    case ViewKind::spectral:
      return second_moments(shape.spectral, view.whitening);
    case ViewKind::points:
      return second_moments(shape.points, view.whitening);
    case ViewKind::size:
      return shape.sizes;
    default: {
      if (shape.heights.rows() == 0) return {};
      const auto row =
          shape.heights.row(static_cast<int>(view.kind) - static_cast<int>(ViewKind::x_up));
      return {row.begin(), row.end()};
    }
  }
}

}  // namespace

Matrix<float> Whitening::operator()(ConstView descriptors) const {
  Matrix<float> centred(descriptors);
  if (projection.rows() == 0) return centred;
  if (centred.rows() == 0) return {0, projection.rows()};
  subtract_from_rows(centred, {mean.values().begin(), mean.values().end()});
  Matrix<float> rows = product_of(centred, projection, {.b = Transpose::yes});
  for (Index i = 0; i < rows.rows(); ++i) scale_to_unit_norm(rows.row(i));
  return rows;
}

Whitening fit_whitening(DescriptorSets shapes, Index dimension, Index components,
                        Communicator& ranks) {
  constexpr double ridge = 0.05;  // In mean variances of the components.
  constexpr Index rows_a_shape = 128;
  // With a last entry of 1, the second moments hold the sums and the count too.
  Matrix<double> moments(dimension + 1, dimension + 1);
  for (const DescriptorSet* shape : shapes) {
    const Index all = shape->descriptors.rows();
    Matrix<double> rows(std::min(all, rows_a_shape), dimension + 1);
    for (Index i = 0; i < rows.rows(); ++i)
      *std::ranges::copy(shape->descriptors.row(i * all / rows.rows()), &rows(i, 0)).out = 1;
    if (all > 0)
      multiply_into<double>(rows, rows, {.a = Transpose::yes, .keep = 1}, moments.view());
  }
  ranks.sum(moments.values());
  const double count = std::max(moments(dimension, dimension), 1.0);
  Matrix<double> mean(1, dimension);
  Matrix<double> covariance(dimension, dimension);
  for (Index j = 0; j < dimension; ++j) {
    mean(0, j) = moments(dimension, j) / count;
    for (Index k = 0; k <= j; ++k)
      covariance(j, k) = moments(j, k) / count - mean(0, j) * mean(0, k);
  }

  const Eigenpairs pairs = dense_eigenpairs(std::move(covariance));
  const std::vector<Index> strongest =
      numbers_between(std::max<Index>(dimension - components, 0), dimension);
  double floor = 1e-12;
  for (const Index k : strongest)
    floor += ridge * std::max(pairs.values[k], 0.0) / static_cast<double>(strongest.size());
  Matrix<double> projection = pairs.vectors.select_rows(strongest);
  for (Index k = 0; k < projection.rows(); ++k) {
    for (double& entry : projection.row(k))
      entry /= std::sqrt(std::max(pairs.values[strongest[k]], 0.0) + floor);
  }
  return {mean.cast<float>(), projection.cast<float>()};
}

std::vector<float> second_moments(const DescriptorSet& shape, const Whitening& whitening) {
  if (shape.descriptors.rows() == 0 || shape.descriptors.cols() != whitening.mean.cols()) return {};
  Matrix<double> rows = whitening(shape.descriptors).cast<double>();
  for (Index i = 0; i < rows.size(); ++i)
    rows.data()[i] *= std::sqrt(shape.weights[i / rows.cols()]);
  Eigenpairs pairs = dense_eigenpairs(product_of(rows, rows, {.a = Transpose::yes}));
  // The root of an eigenvalue near 0 would be mostly rounding.
  constexpr double floor = 1e-6;
  for (Index k = 0; k < pairs.vectors.rows(); ++k) {
    const double factor = std::pow(std::max(pairs.values[k], 0.0) + floor, 0.125);
    for (double& entry : pairs.vectors.row(k)) entry *= factor;
  }
  const Matrix<double> root = product_of(pairs.vectors, pairs.vectors, {.a = Transpose::yes});
  std::vector<float> triangle;
  for (Index j = 0; j < root.rows(); ++j) {
    for (Index k = j; k < root.cols(); ++k)
      triangle.push_back(static_cast<float>(root(j, k) * (j == k ? 1 : std::numbers::sqrt2)));
  }
  return triangle;
}

const Names<ViewKind>& view_names() {
  static const Names<ViewKind> names = {
      {"bag", ViewKind::bag},       {"vector", ViewKind::vector}, {"spectral", ViewKind::spectral},
      {"points", ViewKind::points}, {"x up", ViewKind::x_up},     {"y up", ViewKind::y_up},
      {"z up", ViewKind::z_up},     {"size", ViewKind::size}};
  return names;
}

Matrix<float> view_rows(const ShapeView& view, DescribedShapes shapes, ConstView bags) {
  Matrix<float> rows(std::ssize(shapes), view.width);
  parallel_for(rows.rows(), [&](Index i) {
    const std::vector<float> own = view.kind == ViewKind::bag
                                       ? signed_roots(std::span(bags.row(i), bags.cols))
                                       : view_of_shape(view, *shapes[i]);
    if (std::ssize(own) == view.width) std::ranges::copy(own, rows.row(i).begin());
  });
  return rows;
}

}  // namespace taskdict
