// A linear map of a shape's views, under which L2 distances tell the classes apart. It whitens the
// scatter within classes, and keeps the directions that the class means span and a few others.
#pragma once

#include "io/store/stored_model.hpp"
#include "learn/shapes/views.hpp"

namespace taskdict {

struct ShapeMetric {
  std::vector<ShapeView> views;  ///< With none, there is no metric.
  std::vector<double> weights;   ///< Each view's spread, against the others'.
  Matrix<float>
      mean;  ///< Of the views side by side: 1 × D. It stands in for one that a shape lacks.
  Matrix<float> projection;  ///< length × D; with no rows, the views themselves are the vector.
  /// Of the classes, in the first entries of a vector. If there are any, each vector is drawn
  /// towards those that it is near.
  Matrix<float> centres;

  bool is_empty() const { return views.empty(); }
  Index length() const { return projection.rows() > 0 ? projection.rows() : mean.cols(); }
  /// The share of the squared weights that views of these kinds have.
  double share_of(std::initializer_list<ViewKind> kinds) const;
};

/// Vectors of unit length. `bags` may be empty if no view is a bag.
Matrix<float> apply_metric(const ShapeMetric& metric, DescribedShapes shapes, ConstView bags);

/// What cross-validation chooses.
struct MetricChoice {
  std::vector<double> weights;  ///< For each view that was offered; 0 leaves it out.
  double ridge = 0.1;           ///< Added to the scatter within classes, in its mean eigenvalues.
  bool draws_in = false;
  double map = -1;  ///< Its cross-validated score; −1 if the shapes are too few for one.
};

/// `rows` has those of each view, and classes are numbered from 0. The vectors get `length`
/// entries, or more if the classes need them.
ShapeMetric fit_metric(std::span<const ShapeView> views, std::span<const Matrix<float>> rows,
                       std::span<const int> labels, const MetricChoice& choice, Index length);

/// The rows less the mean of those that are not zeros, which stay zeros; at unit mean square norm.
Matrix<double> standardised_view(ConstView rows, std::vector<double>* mean = nullptr,
                                 double* spread = nullptr);

/// z ← z + Σ softmax(10 · cos(z, centreₖ))ₖ centreₖ, for a unit z, scaled to unit length again.
void draw_towards(std::span<double> vector, MatrixView<double> centres);

void store_metric(const ShapeMetric& metric, StoredModel& stored);
ShapeMetric restore_metric(const StoredModel& stored);

void store_whitening(const Whitening& whitening, const std::string& name, StoredModel& stored);
Whitening restore_whitening(const StoredModel& stored, const std::string& name);

}  // namespace taskdict
