// Half-edge collapses in the order of their quadric error. OpenMesh supplies the structure, the
// quadrics and the collapse. The queue is ours: OpenMesh's tests the topology of every candidate
// whenever a neighbour changes, which takes most of its time, and ours tests only the cheapest.
#include "geometry/mesh/decimate.hpp"

#include <OpenMesh/Core/Mesh/TriMesh_ArrayKernelT.hh>
// Relies on the header above.
#include <OpenMesh/Core/Geometry/QuadricT.hh>
#include <numeric>
#include <queue>
#include <ranges>

#include "geometry/mesh/topology.hpp"
#include "geometry/mesh/vector3.hpp"

namespace taskdict {
namespace {

using HalfEdges = OpenMesh::TriMesh_ArrayKernelT<OpenMesh::DefaultTraitsDouble>;
using HalfEdge = OpenMesh::SmartHalfedgeHandle;
using Quadric = OpenMesh::Geometry::Quadricd;
using OpenMesh::VertexHandle;

/// The weight of the distance that a vertex moves, beside its distance from its planes. Without it
/// flat and cylindrical parts become long thin triangles, which carry the spectrum badly.
constexpr double evenness = 0.01;
/// The weight of the distance from a boundary.
constexpr double boundary_stiffness = 10;
/// Of the angle by which a collapse may turn a triangle.
constexpr double least_cosine = 0.2;

/// Weight times the squared distance from the plane through `point`; 0 if there is no normal.
Quadric plane(const Point& point, const Point& normal, double weight) {
  const double square = dot(normal, normal);
  if (!std::isnormal(square)) return {};
  const Point unit = (1 / std::sqrt(square)) * normal;
  Quadric quadric(unit[0], unit[1], unit[2], -dot(unit, point));
  return quadric *= weight;
}

class Decimator {
 public:
  /// Locked vertices stay.
  Decimator(const TriangleMesh& manifold, std::vector<bool> locked)
      : locked_(std::move(locked)),
        quadrics_(manifold.vertices.size()),
        faces_(std::ssize(manifold.triangles)) {
    edges_.request_vertex_status();
    edges_.request_edge_status();
    edges_.request_face_status();
    for (const auto& [x, y, z] : manifold.vertices) edges_.add_vertex({x, y, z});
    for (const auto& [a, b, c] : manifold.triangles) {
      if (!edges_.add_face(VertexHandle(a), VertexHandle(b), VertexHandle(c)).is_valid()) {
        throw std::logic_error("decimate: OpenMesh refused a triangle of a manifold");
      }
    }
    for (const HalfEdge side : edges_.halfedges()) {
      if (!side.is_boundary()) add_quadrics(side);
    }
  }

  /// Returns the collapses in order, each as the vertex that went and the one that it went to.
  std::vector<std::pair<int, int>> reduce_to(Index max_faces) {
    std::vector<std::pair<int, int>> collapses;
    // A collapse that was refused may be sound later, so an empty queue is filled again.
    for (Index before = -1; faces_ > max_faces && faces_ != before;) {
      before = faces_;
      for (const HalfEdge side : edges_.halfedges()) offer(side);
      while (faces_ > max_faces && !queue_.empty()) {
        const auto [offered_cost, index] = queue_.top();
        queue_.pop();
        const HalfEdge side(index, &edges_);
        if (side.edge().deleted() || cost(side) != offered_cost || !is_sound(side)) continue;
        collapses.emplace_back(side.from().idx(), side.to().idx());
        collapse(side);
      }
    }
    return collapses;
  }

  std::vector<Triangle> triangles() const {
    std::vector<Triangle> result;
    for (const auto face : edges_.faces()) {
      const HalfEdge side = face.halfedge();
      result.push_back({side.from().idx(), side.to().idx(), side.next().to().idx()});
    }
    return result;
  }

 private:
  Point position(VertexHandle vertex) const {
    const HalfEdges::Point& point = edges_.point(vertex);
    return {point[0], point[1], point[2]};
  }

  void add_quadrics(HalfEdge side) {
    const Point from = position(side.from());
    const Point to = position(side.to());
    const Point normal = area_vector(from, to, position(side.next().to()));
    const double area = length(normal);
    Quadric& quadric = quadrics_[side.from().idx()];
    quadric += plane(from, normal, area);
    for (const Point& axis : {x_axis, y_axis, z_axis}) {
      quadric += plane(from, axis, evenness * area);
    }
    if (side.opp().is_boundary()) {
      const Quadric fence = plane(from, cross(normal, to - from), boundary_stiffness * area);
      quadric += fence;
      quadrics_[side.to().idx()] += fence;
    }
  }

  /// In single precision, so that it compares equal wherever the compiler inlines it.
  float cost(HalfEdge side) const {
    const HalfEdges::Point& target = edges_.point(side.to());
    return static_cast<float>(quadrics_[side.from().idx()](target) +
                              quadrics_[side.to().idx()](target));
  }

  void offer(HalfEdge side) { queue_.emplace(cost(side), side.idx()); }

  /// Whether the collapse keeps the topology and the boundary, and folds or flattens no triangle.
  bool is_sound(HalfEdge side) {
    const auto from = side.from();
    const auto to = side.to();
    if (locked_[from.idx()] || (from.is_boundary() && !to.is_boundary())) return false;
    const bool is_tetrahedron = !from.is_boundary() && from.valence() == 3 && to.valence() == 3;
    if (is_tetrahedron) return false;
    for (const HalfEdge spoke : from.outgoing_halfedges()) {
      if (spoke.is_boundary() || spoke.to() == to || spoke.next().to() == to) continue;
      const Point b = position(spoke.to());
      const Point c = position(spoke.next().to());
      const Point before = area_vector(position(from), b, c);
      const Point after = area_vector(position(to), b, c);
      const bool is_sliver = length(before) <= 1e-6 * dot(b - c, b - c);
      const bool folds = dot(before, after) <= least_cosine * length(before) * length(after);
      if (!is_sliver && (folds || length(after) < 1e-3 * length(before))) return false;
    }
    return edges_.is_collapse_ok(side);
  }

  void collapse(HalfEdge side) {
    const auto to = side.to();
    faces_ -= side.edge().is_boundary() ? 1 : 2;
    quadrics_[to.idx()] += quadrics_[side.from().idx()];
    edges_.collapse(side);
    for (const HalfEdge spoke : to.outgoing_halfedges()) {
      offer(spoke);
      offer(spoke.opp());
    }
  }

  using Offer = std::pair<float, int>;  ///< A cost, which may be out of date, and a half-edge.

  HalfEdges edges_;
  std::vector<bool> locked_;
  std::vector<Quadric> quadrics_;
  std::priority_queue<Offer, std::vector<Offer>, std::greater<>> queue_;
  Index faces_;
};

}  // namespace

std::vector<int> decimate(TriangleMesh& mesh, Index max_faces) {
  const auto [manifold, origins] = cut_to_manifold(mesh);
  // The copies of a vertex on a cut stay, so that the cut closes again.
  std::vector<int> copies(mesh.vertices.size());
  for (const int origin : origins) ++copies[origin];
  std::vector<bool> locked(origins.size());
  for (Index i = 0; i < std::ssize(origins); ++i) locked[i] = copies[origins[i]] > 1;

  Decimator decimator(manifold, std::move(locked));
  const std::vector<std::pair<int, int>> collapses = decimator.reduce_to(max_faces);

  mesh.triangles.clear();
  for (Triangle corners : decimator.triangles()) {
    for (int& vertex : corners) vertex = origins[vertex];
    if (!is_collapsed(corners)) mesh.triangles.push_back(corners);
  }
  std::vector<int> successors(mesh.vertices.size());
  std::iota(successors.begin(), successors.end(), 0);
  for (const auto& [from, to] : std::views::reverse(collapses)) {
    successors[origins[from]] = successors[origins[to]];
  }
  return successors;
}

}  // namespace taskdict
