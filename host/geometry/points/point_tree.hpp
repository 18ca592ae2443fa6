#pragma once

#include <nanoflann.hpp>
#include <span>
#include "io/mesh/mesh.hpp"

namespace taskdict {

/// A k-d tree of points, which must outlive it.
class PointTree {
 public:
  explicit PointTree(std::span<const Point> points) : points_(points), tree_(3, *this, {16}) {}

  /// Fills `found`, for which there must be enough points.
  void nearest(const Point& point, std::span<int> found,
               std::span<double> squared_distances) const {
    tree_.knnSearch(point.data(), found.size(), found.data(), squared_distances.data());
  }

  /// With their squared distances, nearest first.
  std::vector<std::pair<int, double>> within(const Point& point, double radius) const {
    std::vector<std::pair<int, double>> found;
    tree_.radiusSearch(point.data(), radius * radius, found, {});
    return found;
  }

  // What nanoflann asks of its data.
  std::size_t kdtree_get_point_count() const { return points_.size(); }
  double kdtree_get_pt(std::size_t i, std::size_t axis) const { return points_[i][axis]; }
  template <class Box>
  bool kdtree_get_bbox(Box& /*box*/) const {
    return false;
  }

 private:
  std::span<const Point> points_;
  nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<double, PointTree, double, int>,
                                      PointTree, 3, int>
      tree_;
};

}  // namespace taskdict
