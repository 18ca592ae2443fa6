#include "geometry/spectral/laplacian.hpp"

#include <algorithm>
#include <deque>
#include <numeric>
#include <vector>

#include "geometry/mesh/slivers.hpp"
#include "geometry/mesh/topology.hpp"
#include "geometry/mesh/vector3.hpp"
#include "io/mesh/mesh.hpp"

namespace taskdict {
namespace {

// The tufted cover of Sharp and Crane, "A Laplacian for nonmanifold triangle meshes" (2020). It has
// a front and a back copy of each triangle, glued so that every edge lies between exactly two. So
// every edge can be flipped, even where the mesh has a boundary, a fin or no orientation.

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

/// Four corners on a circle give both diagonals weight 0, and rounding must not flip to and fro.
constexpr double least_weight = -1e-10;

/// For each side. Flips end by themselves in exact arithmetic, and any triangulation on the way
/// has a sound Laplacian.
constexpr Index max_flips = 1000;

/// One of the triangles that fan out from an edge.
struct FanTriangle {
  double angle;  ///< About the edge, in radians.
  int rising;    ///< The side of the copy that runs up the edge, and faces the next triangle.
  int falling;   ///< That of the other copy.

  auto operator<=>(const FanTriangle&) const = default;
};

/// In their order about the edge. Triangle t's front is 2t, and its back, 2t + 1, has the corners
/// in reverse.
std::vector<FanTriangle> fan_at(const TriangleMesh& mesh, std::span<const Side> sides) {
  const Point& foot = mesh.vertices[sides[0].low];
  const Point axis = mesh.vertices[sides[0].high] - foot;
  const Point across = cross(axis, std::abs(axis[0]) < std::abs(axis[1]) ? x_axis : y_axis);
  const Point beyond = cross(axis, across);

  std::vector<FanTriangle> fan;
  fan.reserve(sides.size());
  for (const Side& side : sides) {
    const Triangle& corners = mesh.triangles[side.triangle];
    const auto i = static_cast<int>(std::ranges::find(corners, side.rising ? side.low : side.high) -
                                    corners.begin());
    const Point tip = mesh.vertices[corners[(i + 2) % 3]] - foot;
    const int front = 6 * side.triangle + i;
    const int back = 6 * side.triangle + 3 + (4 - i) % 3;
    fan.push_back({std::atan2(dot(tip, beyond), length(axis) * dot(tip, across)),
                   side.rising ? front : back, side.rising ? back : front});
  }
  std::ranges::sort(fan);
  return fan;
}

TuftedCover::TuftedCover(const TriangleMesh& mesh, double margin) {
  sides_.reserve(6 * mesh.triangles.size());
  for (const auto& [a, b, c] : mesh.triangles) {
    for (const int corner : {a, b, c, c, b, a}) sides_.push_back({.start = corner});
  }
  for_each_edge(mesh, [&](std::span<const Side> sides) {
    const double span = length(mesh.vertices[sides[0].high] - mesh.vertices[sides[0].low]) + margin;
    const std::vector<FanTriangle> fan = fan_at(mesh, sides);
    for (std::size_t i = 0; i < fan.size(); ++i) {
      const int rising = fan[i].rising;
      const int falling = fan[(i + 1) % fan.size()].falling;
      sides_[rising] = {sides[0].low, falling, span};
      sides_[falling] = {sides[0].high, rising, span};
    }
  });
}

void TuftedCover::flip_to_delaunay() {
  std::deque<int> queue;
  std::vector<bool> is_queued(sides_.size());
  const auto enqueue = [&](int side) {
    if (!is_queued[side]) queue.push_back(side);
    is_queued[side] = true;
  };
  for (int side = 0; side < size(); ++side) {
    if (side < twin(side)) enqueue(side);
  }
  for (Index flips = 0; !queue.empty() && flips < max_flips * size(); queue.pop_front()) {
    const int side = queue.front();
    is_queued[side] = false;
    if (weight(side) >= least_weight || !flip(side)) continue;
    ++flips;
    for (const int half : {side, twin(side)}) {
      enqueue(next(half));
      enqueue(previous(half));
    }
  }
}

double TuftedCover::weight(int side) const {
  return (opposite_cotangent(side) + opposite_cotangent(twin(side))) / 2;
}

Lengths TuftedCover::lengths_from(int side) const {
  return {sides_[side].length, sides_[next(side)].length, sides_[previous(side)].length};
}

double TuftedCover::opposite_cotangent(int side) const {
  const auto [a, b, c] = lengths_from(side);
  return cotangent(a, b, c, area(side));
}

// The triangles abc and bad become dca and cdb. They are two: an edge with one triangle on both
// sides is a leg of an isosceles triangle, and has a positive weight.
bool TuftedCover::flip(int side) {
  const int other = twin(side);
  const std::array rim = {next(side), previous(side), next(other), previous(other)};
  const std::array old = {sides_[rim[0]], sides_[rim[1]], sides_[rim[2]], sides_[rim[3]]};
  const auto& [bc, ca, ad, db] = old;

  // With θ the angle cad: |cd|² = (|ca| − |ad|)² + 4·|ca|·|ad|·sin²(θ/2), which cancels nothing.
  const double angle =
      std::atan2(1, opposite_cotangent(rim[0])) + std::atan2(1, opposite_cotangent(rim[3]));
  const double cd =
      std::hypot(ca.length - ad.length, 2 * std::sqrt(ca.length * ad.length) * std::sin(angle / 2));
  if (!(slack({cd, ca.length, ad.length}) > 0 && slack({cd, db.length, bc.length}) > 0)) {
    return false;
  }

  // Each side of the rim moves back one place, and may be the twin of another of them.
  const auto moved = [&](int place) {
    const auto found = std::ranges::find(rim, place);
    return found == rim.end() ? place : rim[(found - rim.begin() + 3) % 4];
  };
  for (int i = 0; i < 4; ++i) {
    sides_[moved(rim[i])] = {old[i].start, moved(old[i].twin), old[i].length};
  }
  for (const int place : rim) sides_[twin(place)].twin = place;
  sides_[side] = {db.start, other, cd};
  sides_[other] = {ca.start, side, cd};
  return true;
}

struct Edge {
  int low;
  int high;
  double weight;
};

/// One edge for each pair of vertices, with the sum of their weights.
std::vector<Edge> merge_parallel(std::vector<Edge> edges) {
  const auto ends = [](const Edge& edge) { return std::pair(edge.low, edge.high); };
  std::ranges::stable_sort(edges, {}, ends);
  std::vector<Edge> merged;
  for (const Edge& edge : edges) {
    if (merged.empty() || ends(merged.back()) != ends(edge)) {
      merged.push_back(edge);
    } else {
      merged.back().weight += edge.weight;
    }
  }
  return merged;
}

SparseMatrix graph_laplacian(Index size, const std::vector<Edge>& edges) {
  SparseMatrix matrix;
  matrix.starts.assign(size + 1, 1);
  matrix.starts[0] = 0;
  for (const Edge& edge : edges) {
    ++matrix.starts[edge.low + 1];
    ++matrix.starts[edge.high + 1];
  }
  std::partial_sum(matrix.starts.begin(), matrix.starts.end(), matrix.starts.begin());
  matrix.columns.resize(matrix.starts.back());
  matrix.values.resize(matrix.starts.back());

  std::vector<Index> next = matrix.starts;
  for (int row = 0; row < size; ++row) matrix.columns[next[row]++] = row;
  const auto add = [&](int row, int column, double weight) {
    matrix.values[matrix.starts[row]] += weight;
    matrix.values[next[row]] = -weight;
    matrix.columns[next[row]++] = column;
  };
  for (const Edge& edge : edges) {
    add(edge.low, edge.high, edge.weight);
    add(edge.high, edge.low, edge.weight);
  }
  return matrix;
}

}  // namespace

Laplacian cotangent_laplacian(const TriangleMesh& mesh) {
  const double typical = typical_side(mesh);
  std::vector<double> areas(mesh.vertices.size());
  std::vector<std::array<double, 3>> cotangents;
  for (const Triangle& corners : mesh.triangles) {
    Lengths sides = side_lengths(mesh, corners);
    const double extra = thickening(sides, typical);
    for (double& side : sides) side += extra;
    const double area = triangle_area(sides);
    for (const int vertex : corners) areas[vertex] += area / 3;
    const auto [a, b, c] = sides;
    cotangents.push_back(
        {cotangent(a, b, c, area), cotangent(b, c, a, area), cotangent(c, a, b, area)});
  }

  std::vector<Edge> edges;
  for_each_edge(mesh, [&](std::span<const Side> sides) {
    Edge edge = {sides[0].low, sides[0].high, 0};
    for (const Side& side : sides) {
      for (int i = 0; i < 3; ++i) {
        const int corner = mesh.triangles[side.triangle][i];
        const bool is_opposite = corner != edge.low && corner != edge.high;
        if (is_opposite) edge.weight += cotangents[side.triangle][i] / 2;
      }
    }
    edges.push_back(edge);
  });
  return {graph_laplacian(std::ssize(mesh.vertices), edges), std::move(areas)};
}

Laplacian delaunay_laplacian(const TriangleMesh& mesh) {
  const double typical = typical_side(mesh);
  double margin = 0;
  for (const Triangle& corners : mesh.triangles) {
    margin = std::max(margin, thickening(side_lengths(mesh, corners), typical));
  }
  TuftedCover cover(mesh, margin);
  cover.flip_to_delaunay();

  // The cover holds the surface twice. An edge from a vertex to itself adds nothing to L.
  std::vector<double> areas(mesh.vertices.size());
  std::vector<Edge> edges;
  for (int side = 0; side < cover.size(); ++side) {
    areas[cover.start(side)] += cover.area(side) / 6;
    if (cover.start(side) < cover.end(side)) {
      edges.push_back({cover.start(side), cover.end(side), cover.weight(side) / 2});
    }
  }
  return {graph_laplacian(std::ssize(mesh.vertices), merge_parallel(std::move(edges))),
          std::move(areas)};
}

}  // namespace taskdict
