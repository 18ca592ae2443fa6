#include "geometry/mesh/surface.hpp"

#include <algorithm>
#include <numeric>

#include "geometry/mesh/seams.hpp"
#include "geometry/mesh/slivers.hpp"
#include "geometry/mesh/topology.hpp"
#include "geometry/mesh/vector3.hpp"

namespace taskdict {
namespace {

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
  std::erase_if(mesh.triangles, [&](const Triangle& corners) { return is_stray(corners[0]); });
  return total;
}

}  // namespace

Surface prepare_surface(const TriangleMesh& mesh, Repairs& repairs) {
  const std::vector<int> unchanged = identity(mesh.vertices.size());
  Surface surface = {.mesh = mesh, .stand_ins = unchanged, .origins = unchanged};
  repairs = {};
  remove_redundant_triangles(surface.mesh, repairs);
  merge_vertices(surface, unchanged);
  repairs.unreferenced_vertices = std::ssize(mesh.vertices) - std::ssize(surface.origins);
  repairs.welded_vertices = weld(surface, exact_seams(surface.mesh), repairs);

  const int exponent = remove_exponent(surface.mesh);
  repairs.rounded_vertices = weld(surface, rounded_seams(surface.mesh), repairs);
  repairs.spikes = remove_spikes(surface.mesh);
  merge_vertices(surface, unchanged);
  const double area = remove_stray_components(surface.mesh, repairs);
  merge_vertices(surface, unchanged);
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
