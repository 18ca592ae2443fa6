#include "geometry/spectral/laplacian.hpp"

#include <algorithm>
#include <numeric>

#include "geometry/mesh/slivers.hpp"
#include "geometry/mesh/topology.hpp"
#include "geometry/spectral/tufted_cover.hpp"

namespace taskdict {
namespace {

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
