#include "geometry/mesh/seams.hpp"

#include <algorithm>
#include <limits>
#include <map>

#include "geometry/mesh/vector3.hpp"

namespace taskdict {
namespace {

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

}  // namespace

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

}  // namespace taskdict
