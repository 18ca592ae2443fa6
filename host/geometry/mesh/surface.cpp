#include "geometry/mesh/surface.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <numeric>

#include "geometry/mesh/remesh.hpp"
#include "geometry/mesh/slivers.hpp"
#include "geometry/mesh/topology.hpp"
#include "geometry/mesh/vector3.hpp"

namespace taskdict {
namespace {

// A seam is boundary edges that lie on each other, as in a triangle soup or round a texture.
// Joining only these leaves apart the parts that touch at a vertex or away from their boundaries.

/// A gap is rounding if it is below this share of the mesh's diagonal, as six printed digits leave,
constexpr double printed_share = 2e-5;
/// or this share of the largest coordinate, if all of them are in single precision.
constexpr double single_share = 4 * std::numeric_limits<float>::epsilon();
/// It must also be below this share of both edges' lengths, so that fine detail stays.
constexpr double edge_share = 0.02;

/// A unit vector, to which no face of a designed part is likely to be perpendicular.
constexpr Point sweep_direction = {0.4082482904638631, 0.5773502691896258, 0.7071067811865476};

std::vector<Side> boundary_sides(const TriangleMesh& mesh) {
  std::vector<Side> boundary;
  for_each_edge(mesh, [&](std::span<const Side> sides) {
    if (sides.size() == 1) boundary.push_back(sides[0]);
  });
  return boundary;
}

double rounding_gap(const TriangleMesh& mesh) {
  Point least = mesh.vertices[0];
  Point most = least;
  double largest = 0;
  bool is_single = true;
  for (const Point& point : mesh.vertices) {
    for (int axis = 0; axis < 3; ++axis) {
      least[axis] = std::min(least[axis], point[axis]);
      most[axis] = std::max(most[axis], point[axis]);
      largest = std::max(largest, std::abs(point[axis]));
      is_single = is_single && static_cast<float>(point[axis]) == point[axis];
    }
  }
  return std::max(printed_share * length(most - least), is_single ? single_share * largest : 0);
}

struct OpenEdge {
  Side side;
  double reach;  ///< The widest gap that it may close.
  double place;  ///< Of its middle, along the sweep.
};

/// In order of place.
std::vector<OpenEdge> open_edges(const TriangleMesh& mesh) {
  const std::vector<Side> boundary = boundary_sides(mesh);
  if (boundary.empty()) return {};
  const double rounding = rounding_gap(mesh);
  std::vector<OpenEdge> edges;
  edges.reserve(boundary.size());
  for (const Side& side : boundary) {
    const Point& a = mesh.vertices[side.low];
    const Point& b = mesh.vertices[side.high];
    edges.push_back(
        {side, std::min(rounding, edge_share * length(b - a)), dot(a + b, sweep_direction) / 2});
  }
  std::ranges::stable_sort(edges, {}, &OpenEdge::place);
  return edges;
}

/// The vertices for the low and the high end of edge i to join: its own, if no edge is in reach.
std::pair<int, int> nearest_ends(const TriangleMesh& mesh, std::span<const OpenEdge> edges,
                                 Index i) {
  const auto distance = [&](int a, int b) { return length(mesh.vertices[a] - mesh.vertices[b]); };
  const Side& side = edges[i].side;
  std::pair nearest = {side.low, side.high};
  double least = edges[i].reach;
  const auto consider = [&](const OpenEdge& other, int a, int b) {
    const double gap = std::max(distance(side.low, a), distance(side.high, b));
    if (gap >= std::min(least, other.reach)) return;
    least = gap;
    nearest = {a, b};
  };
  // Two places differ by no more than the gap, so the search narrows as it finds.
  for (const Index step : {-1, 1}) {
    for (Index j = i + step; j >= 0 && j < std::ssize(edges); j += step) {
      const OpenEdge& other = edges[j];
      if (std::abs(other.place - edges[i].place) >= least) break;
      if (other.side.triangle == side.triangle) continue;
      consider(other, other.side.low, other.side.high);
      consider(other, other.side.high, other.side.low);
    }
  }
  return nearest;
}

/// Joins the ends of boundary edges that have the same two end positions.
DisjointSets exact_seams(const TriangleMesh& mesh) {
  DisjointSets welds(std::ssize(mesh.vertices));
  std::map<std::pair<Point, Point>, std::pair<int, int>> first_at;
  for (const Side& side : boundary_sides(mesh)) {
    int a = side.low;
    int b = side.high;
    if (mesh.vertices[b] < mesh.vertices[a]) std::swap(a, b);
    const auto first = first_at.try_emplace({mesh.vertices[a], mesh.vertices[b]}, a, b).first;
    welds.join(a, first->second.first);
    welds.join(b, first->second.second);
  }
  return welds;
}

/// Joins the ends of each boundary edge to those of the nearest other, if rounding can explain the
/// gap. The coordinates must be small enough to square.
DisjointSets rounded_seams(const TriangleMesh& mesh) {
  DisjointSets welds(std::ssize(mesh.vertices));
  const std::vector<OpenEdge> edges = open_edges(mesh);
  for (Index i = 0; i < std::ssize(edges); ++i) {
    const auto [a, b] = nearest_ends(mesh, edges, i);
    welds.join(edges[i].side.low, a);
    welds.join(edges[i].side.high, b);
  }
  return welds;
}

/// A component below this share of the largest one's area is debris. By Weyl's law it would add
/// nothing to 200 eigenpairs but its zero, and many such would crowd out the rest.
constexpr double stray_share = 0.005;

/// A triangle whose height is below this share of its sides has only the area that rounding gave.
constexpr double flat_share = 1e-12;

std::vector<int> identity(std::size_t size) {
  std::vector<int> indices(size);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

void remove_redundant_triangles(TriangleMesh& mesh, Repairs& repairs) {
  repairs.collapsed_triangles += static_cast<Index>(std::erase_if(mesh.triangles, is_collapsed));

  std::vector<std::pair<Triangle, int>> sorted;
  for (Triangle corners : mesh.triangles) {
    std::ranges::sort(corners);
    sorted.emplace_back(corners, sorted.size());
  }
  std::ranges::sort(sorted);
  constexpr Triangle repeated = {-1, -1, -1};
  for (Index i = 1; i < std::ssize(sorted); ++i) {
    if (sorted[i].first == sorted[i - 1].first) mesh.triangles[sorted[i].second] = repeated;
  }
  repairs.repeated_triangles += static_cast<Index>(std::erase(mesh.triangles, repeated));
}

/// Makes one vertex of each set, and returns how many that removes.
Index weld(Surface& surface, DisjointSets welds, Repairs& repairs) {
  Index welded = 0;
  std::vector<int> successors = identity(surface.mesh.vertices.size());
  for (int& vertex : successors) {
    if (welds.root(vertex) != vertex) ++welded;
    vertex = welds.root(vertex);
  }
  if (welded == 0) return 0;
  for (Triangle& corners : surface.mesh.triangles) {
    for (int& vertex : corners) vertex = successors[vertex];
  }
  remove_redundant_triangles(surface.mesh, repairs);
  merge_vertices(surface, successors);
  return welded;
}

/// Divides by the power of two that brings the coordinates near 1, and returns its exponent. This
/// is exact, and no square overflows or underflows afterwards.
int remove_exponent(TriangleMesh& mesh) {
  double largest = 0;
  for (const Point& point : mesh.vertices) {
    for (const double coordinate : point) largest = std::max(largest, std::abs(coordinate));
  }
  const int exponent = largest > 0 ? std::ilogb(largest) : 0;
  for (Point& point : mesh.vertices) {
    for (double& coordinate : point) coordinate = std::ldexp(coordinate, -exponent);
  }
  return exponent;
}

/// Returns the area that is left.
double remove_stray_components(TriangleMesh& mesh, Repairs& repairs) {
  DisjointSets components(std::ssize(mesh.vertices));
  for (const auto& [a, b, c] : mesh.triangles) {
    components.join(a, b);
    components.join(a, c);
  }
  std::vector<double> areas(mesh.vertices.size());
  double largest = 0;
  for (const Triangle& corners : mesh.triangles) {
    const double area = length(area_vector(mesh, corners));
    const Point side = mesh.vertices[corners[1]] - mesh.vertices[corners[0]];
    if (area <= flat_share * dot(side, side)) continue;
    largest = std::max(largest, areas[components.root(corners[0])] += area);
  }

  const auto is_stray = [&](int v) { return areas[components.root(v)] <= stray_share * largest; };
  double total = 0;
  for (int vertex = 0; vertex < std::ssize(areas); ++vertex) {
    if (components.root(vertex) != vertex) continue;
    ++(is_stray(vertex) ? repairs.stray_components : repairs.components);
    if (!is_stray(vertex)) total += areas[vertex];
  }
  repairs.largest_share = total > 0 ? largest / total : 0;
  std::erase_if(mesh.triangles, [&](const Triangle& corners) { return is_stray(corners[0]); });
  return total;
}

}  // namespace

Surface prepare_surface(const TriangleMesh& mesh, Repairs& repairs, Mending mending) {
  constexpr Index most_triangles = 100'000;
  const std::vector<int> unchanged = identity(mesh.vertices.size());
  Surface surface = {.mesh = mesh, .stand_ins = unchanged, .origins = unchanged};
  repairs = {};
  int exponent = 0;
  repairs.is_coarsened =
      mending == Mending::cracks_and_size && std::ssize(mesh.triangles) > most_triangles;
  if (repairs.is_coarsened) {
    exponent = remove_exponent(surface.mesh);
    merge_vertices(surface, coarsen(surface.mesh));
  }
  remove_redundant_triangles(surface.mesh, repairs);
  merge_vertices(surface, unchanged);
  repairs.unreferenced_vertices = std::ssize(mesh.vertices) - std::ssize(surface.origins);
  repairs.welded_vertices = weld(
      surface,
      mending == Mending::seams ? exact_seams(surface.mesh) : coincident_vertices(surface.mesh),
      repairs);

  exponent += remove_exponent(surface.mesh);
  repairs.rounded_vertices = weld(surface, rounded_seams(surface.mesh), repairs);
  if (mending != Mending::seams) {
    repairs.rounded_vertices += weld(surface, cracks_of(surface.mesh), repairs);
    repairs.t_junctions = split_t_junctions(surface);
    remove_redundant_triangles(surface.mesh, repairs);
  }
  const std::vector<int> all = identity(surface.mesh.vertices.size());
  repairs.spikes = remove_spikes(surface.mesh);
  merge_vertices(surface, all);
  const double area = remove_stray_components(surface.mesh, repairs);
  merge_vertices(surface, all);
  if (surface.origins.empty()) return surface;

  const Point origin = surface.mesh.vertices[0];
  for (Point& point : surface.mesh.vertices) point = (1 / std::sqrt(area)) * (point - origin);
  surface.area = std::ldexp(area, 2 * exponent);
  return surface;
}

void merge_vertices(Surface& surface, std::span<const int> successors) {
  const std::vector<int> new_index = remove_unused_vertices(surface.mesh);
  for (int& vertex : surface.stand_ins) {
    if (vertex >= 0) vertex = new_index[successors[vertex]];
  }
  for (Index vertex = 0; vertex < std::ssize(new_index); ++vertex) {
    if (new_index[vertex] >= 0) surface.origins[new_index[vertex]] = surface.origins[vertex];
  }
  surface.origins.resize(surface.mesh.vertices.size());
}

}  // namespace taskdict
