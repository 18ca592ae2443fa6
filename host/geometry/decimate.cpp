#include "geometry/decimate.hpp"

#include <OpenMesh/Core/Mesh/TriMesh_ArrayKernelT.hh>
#include <OpenMesh/Tools/Decimater/DecimaterT.hh>
#include <OpenMesh/Tools/Decimater/ModQuadricT.hh>
#include <numeric>

#include "geometry/manifold.hpp"
#include "geometry/points.hpp"

namespace taskdict {
namespace {

struct Traits : OpenMesh::DefaultTraitsDouble {};
using HalfEdges = OpenMesh::TriMesh_ArrayKernelT<Traits>;
using Quadric = OpenMesh::Geometry::Quadricd;
using OpenMesh::VertexHandle;

/// The weight of the distance that a vertex moves, beside its distance from its planes. Without it
/// flat and cylindrical parts become long thin triangles, which carry the spectrum badly.
constexpr double evenness = 0.01;

/// Weight times the squared distance from the plane through `point`; 0 if there is no normal.
Quadric plane(const Point& point, const Point& normal, double weight) {
  const double square = dot(normal, normal);
  if (!std::isnormal(square)) return {};
  const Point unit = (1 / std::sqrt(square)) * normal;
  Quadric quadric(unit[0], unit[1], unit[2], -dot(unit, point));
  return quadric *= weight;
}

/// Quadric error, with boundaries held in place and no triangle folded over. It also records
/// where each vertex went.
class CollapseCost : public OpenMesh::Decimater::ModBaseT<HalfEdges> {
 public:
  explicit CollapseCost(HalfEdges& edges)
      : ModBaseT(edges, /*_is_binary=*/false),
        quadrics_(edges.n_vertices()),
        successors_(edges.n_vertices()) {
    std::iota(successors_.begin(), successors_.end(), 0);
    for (const auto side : edges.halfedges()) {
      if (side.is_boundary()) continue;
      const Point from = position(side.from());
      const Point to = position(side.to());
      const Point normal = area_vector(from, to, position(side.next().to()));
      const double area = length(normal);
      Quadric& quadric = quadrics_[side.from().idx()];
      quadric += plane(from, normal, area);
      for (const Point& axis : {Point{1, 0, 0}, Point{0, 1, 0}, Point{0, 0, 1}}) {
        quadric += plane(from, axis, evenness * area);
      }
      if (side.opp().is_boundary()) {
        const Quadric fence = plane(from, cross(normal, to - from), 10 * area);
        quadric += fence;
        quadrics_[side.to().idx()] += fence;
      }
    }
  }

  float collapse_priority(const CollapseInfo& collapse) override {
    const Point from = position(collapse.v0);
    const Point to = position(collapse.v1);
    for (const auto side : mesh().voh_range(collapse.v0)) {
      if (side.is_boundary() || side.face() == collapse.fl || side.face() == collapse.fr) continue;
      const Point b = position(side.to());
      const Point c = position(side.next().to());
      const Point before = area_vector(from, b, c);
      const Point after = area_vector(to, b, c);
      const bool folds = dot(before, after) <= 0.2 * length(before) * length(after);
      const bool flattens = length(after) < 1e-3 * length(before);
      if ((folds || flattens) && length(before) > 1e-6 * dot(b - c, b - c)) return ILLEGAL_COLLAPSE;
    }
    const double error =
        quadrics_[collapse.v0.idx()](collapse.p1) + quadrics_[collapse.v1.idx()](collapse.p1);
    return static_cast<float>(std::max(error, 0.0));
  }

  void postprocess_collapse(const CollapseInfo& collapse) override {
    quadrics_[collapse.v1.idx()] += quadrics_[collapse.v0.idx()];
    successors_[collapse.v0.idx()] = collapse.v1.idx();
  }

  int survivor(int vertex) {
    while (successors_[vertex] != vertex) {
      vertex = successors_[vertex] = successors_[successors_[vertex]];
    }
    return vertex;
  }

 private:
  Point position(VertexHandle vertex) {
    const HalfEdges::Point& point = mesh().point(vertex);
    return {point[0], point[1], point[2]};
  }

  std::vector<Quadric> quadrics_;
  std::vector<int> successors_;
};

}  // namespace

std::vector<int> decimate(Mesh& mesh, Index max_faces) {
  const auto [manifold, origins] = cut_to_manifold(mesh);
  HalfEdges edges;
  edges.request_vertex_status();
  for (const auto& [x, y, z] : manifold.vertices) edges.add_vertex({x, y, z});
  for (const auto& [a, b, c] : manifold.triangles) {
    if (!edges.add_face(VertexHandle(a), VertexHandle(b), VertexHandle(c)).is_valid()) {
      throw std::logic_error("decimate: OpenMesh refused a triangle of a manifold");
    }
  }
  // The copies of a vertex on a cut stay, so that the cut closes again.
  std::vector<int> copies(mesh.vertices.size());
  for (const int origin : origins) ++copies[origin];
  for (const auto vertex : edges.vertices()) {
    edges.status(vertex).set_locked(copies[origins[vertex.idx()]] > 1);
  }

  OpenMesh::Decimater::DecimaterT<HalfEdges> decimater(edges);
  OpenMesh::Decimater::ModHandleT<CollapseCost> cost;
  decimater.add(cost);
  decimater.initialize();
  decimater.decimate_to_faces(0, max_faces);

  mesh.triangles.clear();
  for (const auto face : edges.faces()) {
    const auto side = face.halfedge();
    const int a = origins[side.from().idx()];
    const int b = origins[side.to().idx()];
    const int c = origins[side.next().to().idx()];
    if (a != b && b != c && c != a) mesh.triangles.push_back({a, b, c});
  }
  std::vector<int> successors(mesh.vertices.size());
  std::iota(successors.begin(), successors.end(), 0);
  for (int vertex = 0; vertex < std::ssize(origins); ++vertex) {
    successors[origins[vertex]] = origins[decimater.module(cost).survivor(vertex)];
  }
  return successors;
}

}  // namespace taskdict
