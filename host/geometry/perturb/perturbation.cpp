#include "geometry/perturb/perturbation.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/error.hpp"
#include "geometry/mesh/decimate.hpp"
#include "geometry/mesh/surface.hpp"
#include "geometry/mesh/topology.hpp"
#include "geometry/mesh/vector3.hpp"
#include "geometry/perturb/edge_graph.hpp"
#include "geometry/perturb/edits.hpp"

namespace taskdict {
namespace {

/// Decimation thins out only the triangles beyond these, which a shape needs to stay itself.
constexpr Index fewest_triangles = 250;
/// Noise grows with the triangles only up to this side, so that coarse meshes keep their shape.
constexpr double longest_noisy_side = 0.05;

void remesh(TriangleMesh& mesh, int strength, Random& random) {
  constexpr std::array<Index, strongest> percent_kept = {80, 60, 40, 25, 15};
  const Index spare = std::ssize(mesh.triangles) - fewest_triangles;
  if (spare > 0) decimate(mesh, fewest_triangles + spare * percent_kept[strength - 1] / 100);
  flip_edges(mesh, 0.1 * strength, random);
  split_edges(mesh, 0.02 * strength, random);
}

/// σ is a share of the side of the triangles at each vertex, were they equilateral. One σ for all
/// would crumple fine meshes, and fine parts, into many times their area.
void add_noise(TriangleMesh& mesh, double share, Random& random) {
  const EdgeGraph graph(mesh);
  for (Index vertex = 0; vertex < std::ssize(mesh.vertices); ++vertex) {
    const std::vector<int>& fan = graph.around[vertex];
    double area = 0;
    for (const int triangle : fan) area += graph.areas[triangle] / static_cast<double>(fan.size());
    const double side = std::min(std::sqrt(4 * area / std::numbers::sqrt3), longest_noisy_side);
    for (double& coordinate : mesh.vertices[vertex]) coordinate += share * side * random.normal();
  }
}

/// About the mean of the vertices.
void resize(TriangleMesh& mesh, double factor) {
  Point sum = {};
  for (const Point& point : mesh.vertices) sum = sum + point;
  const Point centre = (1 / static_cast<double>(mesh.vertices.size())) * sum;
  for (Point& point : mesh.vertices) point = centre + factor * (point - centre);
}

/// The strengths of docs/experiments.md, on a surface of area 1.
void transform(TriangleMesh& mesh, Transformation transformation, int strength, Random& random) {
  switch (transformation) {
    case Transformation::topology:
      return weld(mesh, strength, random);
    case Transformation::partiality:
      return cut_away(mesh, 0.05 * strength, random);
    case Transformation::triangulation:
      return remesh(mesh, strength, random);
    case Transformation::noise:
      return add_noise(mesh, 0.05 * strength, random);
    case Transformation::holes:
      return punch_holes(mesh, 2 * strength, 0.01, random);
    case Transformation::scale:
      return resize(mesh, std::exp2((random.below(2) == 0 ? -0.2 : 0.2) * strength));
  }
}

/// The same shape in another unit or place differs in its last bits, and those would break the
/// ties of a regular mesh. On a grid it has the same bits.
void snap_to_grid(TriangleMesh& mesh) {
  for (Point& point : mesh.vertices) {
    for (double& coordinate : point) coordinate = std::round(coordinate * 0x1p30) * 0x1p-30;
  }
}

/// The root of the area in the file's unit, even where the area itself would overflow.
double unit_of(const TriangleMesh& file, const Surface& surface) {
  double in_file = 0;
  double in_surface = 0;
  for (Index vertex = 0; vertex < std::ssize(surface.origins); ++vertex) {
    const Point offset = file.vertices[surface.origins[vertex]] - file.vertices[surface.origins[0]];
    for (int axis = 0; axis < 3; ++axis) {
      in_file = std::max(in_file, std::abs(offset[axis]));
      in_surface = std::max(in_surface, std::abs(surface.mesh.vertices[vertex][axis]));
    }
  }
  return in_file / in_surface;
}

}  // namespace

Names<Transformation> transformation_names() {
  return {{"topology", Transformation::topology},
          {"partiality", Transformation::partiality},
          {"triangulation", Transformation::triangulation},
          {"noise", Transformation::noise},
          {"holes", Transformation::holes},
          {"scale", Transformation::scale}};
}

TriangleMesh perturb(const TriangleMesh& mesh, Transformation transformation, int strength,
                     Random random) {
  if (strength < 1 || strength > strongest) {
    throw input_error("the strength must be from 1 to {}, and is {}", strongest, strength);
  }
  Repairs repairs;
  Surface surface = prepare_surface(mesh, repairs);
  if (surface.mesh.triangles.empty()) throw input_error("no surface: no triangle has any area");
  const double unit = unit_of(mesh, surface);
  snap_to_grid(surface.mesh);

  TriangleMesh copy = surface.mesh;
  transform(copy, transformation, strength, random);
  if (copy.vertices == surface.mesh.vertices && copy.triangles == surface.mesh.triangles) {
    return mesh;
  }

  // Only the moves go back into the file's unit, so a vertex that stayed keeps its bits.
  for (Index vertex = 0; vertex < std::ssize(copy.vertices); ++vertex) {
    const Index anchor = vertex < std::ssize(surface.origins) ? vertex : 0;
    const Point move = copy.vertices[vertex] - surface.mesh.vertices[anchor];
    copy.vertices[vertex] = mesh.vertices[surface.origins[anchor]] + unit * move;
  }
  remove_unused_vertices(copy);
  copy.stored_faces = std::ssize(copy.triangles);
  return copy;
}

TriangleMesh seeded_copy(const TriangleMesh& mesh, const std::string& name,
                         Transformation transformation, int strength, std::uint64_t seed) {
  const std::string stream = name_of(transformation, transformation_names());
  return perturb(mesh, transformation, strength, Random(seed).fork(name).fork(stream, strength));
}

}  // namespace taskdict
