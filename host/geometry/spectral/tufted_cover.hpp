// The tufted cover of Sharp and Crane, "A Laplacian for nonmanifold triangle meshes" (2020). It has
// a front and a back copy of each triangle, glued so that every edge lies between exactly two. So
// every edge can be flipped, even where the mesh has a boundary, a fin or no orientation.
#pragma once

#include <vector>

#include "geometry/mesh/lengths.hpp"
#include "io/mesh/mesh.hpp"

namespace taskdict {

/// An intrinsic triangulation of the mesh's vertices, with twice its area. Side i of triangle t is
/// number 3t + i, and runs from its own corner to the next side's. After flips, several edges may
/// join the same two vertices, and an edge may join a vertex to itself.
class TuftedCover {
 public:
  /// `margin` is added to every length, and must leave no triangle flat.
  TuftedCover(const TriangleMesh& mesh, double margin);

  /// Flips edges until no weight is negative. The surface stays the same.
  void flip_to_delaunay();

  int size() const { return static_cast<int>(sides_.size()); }
  int start(int side) const { return sides_[side].start; }
  int end(int side) const { return start(next(side)); }
  int twin(int side) const { return sides_[side].twin; }
  /// Of the side's triangle.
  double area(int side) const { return triangle_area(lengths_from(side)); }
  /// (cot α + cot β)/2, for the angles opposite the side and its twin.
  double weight(int side) const;

 private:
  struct HalfEdge {
    int start = 0;
    int twin = 0;
    double length = 0;
  };

  static int next(int side) { return side % 3 == 2 ? side - 2 : side + 1; }
  static int previous(int side) { return next(next(side)); }
  Lengths lengths_from(int side) const;
  double opposite_cotangent(int side) const;
  /// False if rounding would leave a triangle with no area; then nothing changes.
  bool flip(int side);

  std::vector<HalfEdge> sides_;
};

}  // namespace taskdict
