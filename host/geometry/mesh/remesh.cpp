#include "geometry/mesh/remesh.hpp"
#include <functional>
#include <map>
#include <unordered_map>
#include <utility>
#include "geometry/mesh/topology.hpp"
#include "geometry/mesh/vector3.hpp"
#include "geometry/points/point_tree.hpp"
#include "io/mesh/position_table.hpp"

namespace taskdict {
namespace {

double total_area(const TriangleMesh& mesh) {
  double area = 0;
  for (const Triangle& corners : mesh.triangles) area += length(area_vector(mesh, corners));
  return area;
}

/// The boundary's edges and vertices. A vertex may move by its `reach`: less than a hairline, and
/// than a fifth of its shortest edge there, so that fine detail stays.
struct Boundary {
  explicit Boundary(const TriangleMesh& mesh) {
    const double hairline = 4e-3 * std::sqrt(total_area(mesh));
    std::vector<int> places(mesh.vertices.size(), -1);
    for_each_edge(mesh, [&](std::span<const Side> sides) {
      if (sides.size() != 1) return;
      const Side& side = edges.emplace_back(sides[0]);
      for (const int vertex : {side.low, side.high}) {
        if (places[vertex] < 0) {
          places[vertex] = static_cast<int>(vertices.size());
          vertices.push_back(vertex);
          positions.push_back(mesh.vertices[vertex]);
          reach.push_back(hairline);
        }
        double& own = reach[places[vertex]];
        own = std::min(own, length(mesh.vertices[side.high] - mesh.vertices[side.low]) / 5);
      }
    });
  }

  std::vector<Side> edges;
  std::vector<int> vertices;
  std::vector<Point> positions;
  std::vector<double> reach;
};

int add_vertex(Surface& surface, const Point& position, int near) {
  surface.mesh.vertices.push_back(position);
  surface.origins.push_back(int{surface.origins[near]});
  return static_cast<int>(surface.origins.size()) - 1;
}

/// Halves each long edge once. Both of its triangles see the same length, so no crack opens.
bool halve_long_edges(Surface& surface, double longest) {
  const std::vector<Point>& at = surface.mesh.vertices;
  std::unordered_map<std::uint64_t, int> middles;
  const auto middle_of = [&](int a, int b) {
    if (length(at[a] - at[b]) <= longest) return -1;
    const auto [entry, is_new] =
        middles.try_emplace((std::uint64_t{1} << 32) * std::min(a, b) + std::max(a, b));
    if (is_new)
      entry->second = add_vertex(surface, 0.5 * (at[a] + at[b]), middles.size() % 2 == 0 ? a : b);
    return entry->second;
  };
  std::vector<Triangle> finer;
  for (Triangle corners : surface.mesh.triangles) {
    Triangle cuts = {middle_of(corners[0], corners[1]), middle_of(corners[1], corners[2]),
                     middle_of(corners[2], corners[0])};
    const auto whole = std::ranges::count(cuts, -1);
    while (whole % 3 != 0 &&
           (cuts[0] < 0 || cuts[2] >= 0)) {  // Until the first side is cut, and the last is not.
      std::ranges::rotate(corners, corners.begin() + 1);
      std::ranges::rotate(cuts, cuts.begin() + 1);
    }
    const auto [a, b, c] = corners;
    const auto [ab, bc, ca] = cuts;
    if (whole == 3) {
      finer.push_back(corners);
    } else if (whole == 2) {
      finer.insert(finer.end(), {{a, ab, c}, {ab, b, c}});
    } else if (whole == 0) {
      finer.insert(finer.end(), {{a, ab, ca}, {ab, b, bc}, {bc, c, ca}, {ab, bc, ca}});
    } else if (length(at[a] - at[bc]) < length(at[ab] - at[c])) {
      finer.insert(finer.end(), {{ab, b, bc}, {a, ab, bc}, {a, bc, c}});
    } else {
      finer.insert(finer.end(), {{ab, b, bc}, {a, ab, c}, {ab, bc, c}});
    }
  }
  surface.mesh.triangles = std::move(finer);
  return !middles.empty();
}

/// Joins the vertices that have one number in the table of their `place`.
template <class Place>
DisjointSets sharing(const TriangleMesh& mesh, const Place& place) {
  DisjointSets sets(mesh.vertices.size());
  PositionTable table;
  std::vector<int> firsts;
  for (int i = 0; i < std::ssize(mesh.vertices); ++i) {
    const int number = table.number_of(place(mesh.vertices[i]));
    if (number == std::ssize(firsts)) firsts.push_back(i);
    sets.join(i, firsts[number]);
  }
  return sets;
}

}  // namespace

DisjointSets coincident_vertices(const TriangleMesh& mesh) {
  return sharing(mesh, std::identity());
}

DisjointSets cracks_of(const TriangleMesh& mesh) {
  DisjointSets welds(mesh.vertices.size());
  const Boundary boundary(mesh);
  if (boundary.edges.empty()) return welds;
  const PointTree tree(boundary.positions);
  for (std::size_t i = 0; i < boundary.vertices.size(); ++i) {
    for (const auto& [other, square] : tree.within(boundary.positions[i], boundary.reach[i])) {
      if (std::sqrt(square) < boundary.reach[other])
        welds.join(boundary.vertices[i], boundary.vertices[other]);
    }
  }
  return welds;
}

Index split_t_junctions(Surface& surface) {
  TriangleMesh& mesh = surface.mesh;
  const Boundary boundary(mesh);
  if (boundary.edges.empty()) return 0;
  const PointTree tree(boundary.positions);
  // By triangle: the vertices on its outline, by their place along it, from 0 to 3.
  std::map<int, std::map<double, int>> outlines;
  Index junctions = 0;
  for (const Side& side : boundary.edges) {
    const Triangle& corners = mesh.triangles[side.triangle];
    const Index k =
        std::ranges::find(corners, side.rising ? side.low : side.high) - corners.begin();
    const Point& start = mesh.vertices[corners[k]];
    const Point edge = mesh.vertices[corners[(k + 1) % 3]] - start;
    for (const auto& [i, square] : tree.within(start + 0.5 * edge, length(edge) / 2)) {
      const double along = dot(boundary.positions[i] - start, edge) / dot(edge, edge);
      const double gap = length(boundary.positions[i] - (start + along * edge));
      const double room = std::min(along, 1 - along) * length(edge);
      if (gap >= std::min(boundary.reach[i], room / 20) ||
          std::ranges::count(corners, boundary.vertices[i]) > 0)
        continue;
      outlines[side.triangle][static_cast<double>(k) + along] = boundary.vertices[i];
      ++junctions;
    }
  }
  for (auto& [triangle, outline] : outlines) {
    const auto [a, b, c] = mesh.triangles[triangle];
    outline.insert({{0, a}, {1, b}, {2, c}});
    const int centre = add_vertex(
        surface, (1.0 / 3) * (mesh.vertices[a] + mesh.vertices[b] + mesh.vertices[c]), a);
    for (int last = outline.rbegin()->second; const auto& [place, vertex] : outline)
      mesh.triangles.push_back({std::exchange(last, vertex), vertex, centre});
    mesh.triangles[triangle] = mesh.triangles.back();
    mesh.triangles.pop_back();
  }
  return junctions;
}

bool refine(Surface& surface, double longest) {
  constexpr Index most_triangles = 30'000;  // Each round triples the long slivers of a CAD model.
  const TriangleMesh& mesh = surface.mesh;
  double coarse_area = 0;
  for (const Triangle& corners : mesh.triangles) {
    const auto is_long = [&](int k) {
      return length(mesh.vertices[corners[k]] - mesh.vertices[corners[(k + 1) % 3]]) > longest;
    };
    if (is_long(0) || is_long(1) || is_long(2)) coarse_area += length(area_vector(mesh, corners));
  }
  if (20 * coarse_area < total_area(mesh)) return false;
  const Index limit = std::ssize(mesh.triangles) + most_triangles;
  while (std::ssize(mesh.triangles) < limit && halve_long_edges(surface, longest)) {
  }
  return true;
}

// Vertices merge only along edges, so that the two sides of a thin wall stay apart. A soup with
// cracks has no edges to follow.
std::vector<int> coarsen(TriangleMesh& mesh) {
  constexpr double cells = 12'000;
  const double side = std::sqrt(total_area(mesh) / cells) + std::numeric_limits<float>::min();
  const auto cell = [&](const Point& point) {
    return Point{std::floor(point[0] / side), std::floor(point[1] / side),
                 std::floor(point[2] / side)};
  };
  DisjointSets clusters = coincident_vertices(mesh);
  const int count = static_cast<int>(mesh.vertices.size());
  Index distinct = 0;
  for (int i = 0; i < count; ++i) distinct += clusters.root(i) == i ? 1 : 0;
  if (distinct > 2 * std::ssize(mesh.triangles)) clusters = sharing(mesh, cell);
  for (const auto& [a, b, c] : mesh.triangles) {
    const std::array places = {cell(mesh.vertices[a]), cell(mesh.vertices[b]),
                               cell(mesh.vertices[c])};
    if (places[0] == places[1]) clusters.join(a, b);
    if (places[1] == places[2]) clusters.join(b, c);
    if (places[2] == places[0]) clusters.join(c, a);
  }

  std::vector<int> successors(count);
  std::vector<int> sizes(count);
  for (int i = 0; i < count; ++i) {
    Point& mean = mesh.vertices[successors[i] = clusters.root(i)];
    mean = mean + (1.0 / ++sizes[successors[i]]) * (mesh.vertices[i] - mean);
  }
  for (Triangle& corners : mesh.triangles) {
    for (int& vertex : corners) vertex = successors[vertex];
  }
  std::erase_if(mesh.triangles, is_collapsed);
  return successors;
}

}  // namespace taskdict
