// Descriptors of points that are drawn from a surface or a cloud. They need no connectivity and no
// orientation (docs/shapes.md).
//
// For a key p with normal n, and a point with normal m in the direction u, a descriptor holds:
//
//   12  the histogram of distances
//   70  in seven shells, histograms of |n·u| and of |n·m|
//   60  within three radii, histograms of those and of |m·u|, and the points' moments
//   19  |p|, its angle with n, and both along the shape's principal axes
#pragma once

#include "contract/point_pairs.hpp"
#include "io/mesh/mesh.hpp"
#include "taskdict/matrix.hpp"

namespace taskdict {

struct PointSample {
  /// n × 6: positions about their mean, at unit root-mean-square radius, and unit normals of either
  /// sign. The first `keys` are spread evenly among them, and get descriptors.
  Matrix<float> points;
  Index keys = 0;
  Point centre = {};  ///< In the file's units,
  double radius = 0;  ///< as is this.
};

/// Throws InputError if a shape without faces has too few distinct points to be a cloud.
void require_cloud(const TriangleMesh& cloud);

/// Up to 2,048 points, evenly spread by area, or among those of a cloud. A triangle counts once
/// however often it is listed. Throws InputError for a shape without extent.
PointSample sample_points(const TriangleMesh& shape);

constexpr Index point_descriptor_dimension = 161;

/// A row for each key, from its `PointPairs`.
Matrix<float> point_descriptors(const PointSample& sample, ConstView statistics);

/// The histogram of distances between the keys (Osada et al. 2002), which sums to 1.
std::vector<float> distance_histogram(const PointSample& sample);

/// The logarithms of the radius and of the spread along each principal axis, in the file's units.
std::vector<float> log_sizes(const PointSample& sample);

/// A row for each of x, y and z as the up direction: how the keys' heights go with their slopes and
/// with their distances from the vertical axis.
Matrix<float> height_histograms(const PointSample& sample);

}  // namespace taskdict
