#include "geometry/mesh/slivers.hpp"

#include "geometry/mesh/vector3.hpp"

namespace taskdict {
namespace {

/// The two shorter sides of a triangle must exceed the third by this share of the longest side, or
/// of a typical one if that is longer.
constexpr double least_slack = 1e-6;

/// In typical sides. A shorter sliver is thickened to less than a tenth of a typical area.
constexpr double least_spike = 10;

}  // namespace

Lengths side_lengths(const TriangleMesh& mesh, const Triangle& corners) {
  const auto side = [&](int i, int j) {
    return length(mesh.vertices[corners[i]] - mesh.vertices[corners[j]]);
  };
  return {side(1, 2), side(2, 0), side(0, 1)};
}

double typical_side(const TriangleMesh& mesh) {
  double area = 0;
  for (const Triangle& corners : mesh.triangles) area += length(area_vector(mesh, corners));
  return std::sqrt(2 * area / static_cast<double>(mesh.triangles.size()));
}

double thickening(const Lengths& sides, double typical) {
  return std::max(0.0, least_slack * std::max(typical, std::ranges::max(sides)) - slack(sides));
}

Index count_slivers(const TriangleMesh& mesh) {
  const double typical = typical_side(mesh);
  return std::ranges::count_if(mesh.triangles, [&](const Triangle& corners) {
    return thickening(side_lengths(mesh, corners), typical) > 0;
  });
}

Index remove_spikes(TriangleMesh& mesh) {
  const double typical = typical_side(mesh);
  std::vector<bool> is_tip(mesh.vertices.size(), true);
  for (const Triangle& corners : mesh.triangles) {
    const Lengths sides = side_lengths(mesh, corners);
    if (std::ranges::max(sides) > least_spike * typical && thickening(sides, typical) > 0) continue;
    for (const int vertex : corners) is_tip[vertex] = false;
  }
  return static_cast<Index>(std::erase_if(mesh.triangles, [&](const Triangle& corners) {
    return std::ranges::any_of(corners, [&](int vertex) -> bool { return is_tip[vertex]; });
  }));
}

}  // namespace taskdict
