// A figure is a blend of tapered capsules round a skeleton. It is meshed with its limbs spread, so
// that they never fuse, and then bent at the joints as a skinned model is.
#include "datasets/figures.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <numbers>
#include <set>

#include "core/random.hpp"
#include "geometry/mesh/decimate.hpp"
#include "geometry/mesh/topology.hpp"
#include "geometry/mesh/vector3.hpp"
#include "io/mesh/mesh.hpp"

namespace taskdict {
namespace {

// Marching tetrahedra, which follows the surface from cube to cube.

using GridNode = std::array<int, 3>;

/// The six tetrahedra round a cube's diagonal. A corner's bits are its offsets in x, y and z.
constexpr std::array<std::array<int, 4>, 6> tetrahedra = {
    {{0, 1, 3, 7}, {0, 1, 5, 7}, {0, 2, 3, 7}, {0, 2, 6, 7}, {0, 4, 5, 7}, {0, 4, 6, 7}}};

struct GridSample {
  GridNode node;
  Point position;
  double value;
};

class MarchingTetrahedra {
 public:
  void add_tetrahedron(std::array<GridSample, 4> corners) {
    const auto outside =
        std::ranges::partition(corners, [](const GridSample& s) { return s.value < 0; });
    const auto& [a, b, c, d] = corners;
    const Point outward = d.position - a.position;
    if (outside.size() == 3) {
      add_triangle({crossing(a, b), crossing(a, c), crossing(a, d)}, outward);
    } else if (outside.size() == 1) {
      add_triangle({crossing(a, d), crossing(b, d), crossing(c, d)}, outward);
    } else if (outside.size() == 2) {
      add_triangle({crossing(a, c), crossing(a, d), crossing(b, c)}, outward);
      add_triangle({crossing(a, d), crossing(b, d), crossing(b, c)}, outward);
    }
  }

  TriangleMesh& mesh() { return mesh_; }

 private:
  int crossing(const GridSample& in, const GridSample& out) {
    const auto [entry, is_new] = crossings_.try_emplace({in.node, out.node}, mesh_.vertices.size());
    if (is_new) {
      // Away from the nodes, so that no triangle degenerates.
      const double share = std::clamp(in.value / (in.value - out.value), 0.02, 0.98);
      mesh_.vertices.push_back(in.position + share * (out.position - in.position));
    }
    return entry->second;
  }

  void add_triangle(Triangle corners, const Point& outward) {
    if (dot(area_vector(mesh_, corners), outward) < 0) std::swap(corners[1], corners[2]);
    mesh_.triangles.push_back(corners);
  }

  TriangleMesh mesh_;
  std::map<std::pair<GridNode, GridNode>, int> crossings_;
};

/// The zero set of a field, followed from where a ray along x from the point `inside` meets it
/// first, as a closed oriented manifold. The field must be negative at that point and in a bounded
/// region only. It is sampled on a cubic grid through the point, `spacing` apart.
TriangleMesh isosurface(const std::function<double(const Point&)>& field, const Point& inside,
                        double spacing) {
  std::map<GridNode, double> values;
  const auto sample = [&](const GridNode& node) {
    const Point position = inside + Point{spacing * node[0], spacing * node[1], spacing * node[2]};
    const auto [entry, is_new] = values.try_emplace(node);
    if (is_new) entry->second = field(position);
    return GridSample{node, position, entry->second};
  };
  GridNode start = {0, 0, 0};
  while (sample({start[0] + 1, 0, 0}).value < 0) ++start[0];

  MarchingTetrahedra tracer;
  std::set<GridNode> seen = {start};
  for (std::vector<GridNode> pending = {start}; !pending.empty();) {
    const GridNode cube = pending.back();
    pending.pop_back();
    std::array<GridSample, 8> corners;
    for (int i = 0; i < 8; ++i) {
      corners[i] = sample({cube[0] + (i & 1), cube[1] + (i >> 1 & 1), cube[2] + (i >> 2)});
    }
    for (const auto& [a, b, c, d] : tetrahedra) {
      tracer.add_tetrahedron({corners[a], corners[b], corners[c], corners[d]});
    }
    // The surface goes on through each face that has corners on both sides of it.
    for (int face = 0; face < 6; ++face) {
      const int axis = face / 2;
      int inner = 0;
      for (int i = 0; i < 8; ++i) inner += (i >> axis & 1) == face % 2 && corners[i].value < 0;
      GridNode neighbour = cube;
      neighbour[axis] += 2 * (face % 2) - 1;
      if (inner % 4 != 0 && seen.insert(neighbour).second) pending.push_back(neighbour);
    }
  }
  return std::move(tracer.mesh());
}

// How hard the figures are to tell apart. Each is the largest change either way.
constexpr double length_variation = 0.10;  ///< Of a bone's length, between identities.
constexpr double girth_variation = 0.09;   ///< Of a bone's radius, between identities.
constexpr double bulge = 0.06;             ///< Of a bone's radius, as its joint bends.
constexpr double breath = 0.025;           ///< Of all radii together, between poses.

constexpr Index faces = 2400;
constexpr double grid_spacing = 0.06;
constexpr double blend_width = 0.015;  ///< Over which capsules merge.
constexpr double skin_width = 0.02;    ///< Over which the skin passes from one bone to the next.

/// In metres and radians, with y up and z forward. A bone starts where its parent ends.
struct Bone {
  int parent;
  Point reach;  ///< From its start to its end.
  double start_radius;
  double end_radius;
  Point hinge;  ///< The axis of the joint at its start.
  double least_angle;
  double most_angle;
};

/// The trunk and the left side. The right side mirrors the bones from `first_paired` on.
constexpr int first_paired = 4;
constexpr std::array<Bone, 12> half_skeleton = {{
    {-1, {0, 0.22, 0}, 0.125, 0.115, x_axis, -0.1, 0.3},        // belly
    {0, {0, 0.22, 0}, 0.115, 0.135, z_axis, -0.25, 0.25},       // chest
    {1, {0, 0.23, 0.01}, 0.055, 0.05, x_axis, -0.2, 0.3},       // neck
    {2, {0, 0.08, 0.01}, 0.08, 0.095, y_axis, -0.6, 0.6},       // head
    {1, {0.19, 0.04, 0}, 0.09, 0.065, z_axis, -0.1, 0.1},       // shoulder
    {4, {0.28, -0.03, 0}, 0.06, 0.05, z_axis, -1.0, 0.7},       // upper arm
    {5, {0.33, 0, 0}, 0.052, 0.043, y_axis, -1.5, 0},           // forearm
    {-1, {0.1, -0.08, 0}, 0.1, 0.09, z_axis, 0, 0},             // hip
    {7, {0.14, -0.38, 0}, 0.088, 0.062, x_axis, -0.9, 0.4},     // thigh
    {8, {0.1, -0.39, 0}, 0.064, 0.046, x_axis, 0, 1.4},         // shin
    {9, {0.01, -0.02, 0.14}, 0.048, 0.042, x_axis, -0.2, 0.4},  // foot
    {6, {0.07, 0, 0}, 0.046, 0.046, z_axis, -0.5, 0.5},         // hand
}};

/// A bone of one identity in one pose, where it lies before the joints bend.
struct Limb {
  Bone bone;
  Point start = {};
  double angle = 0;

  double distance(const Point& point) const {
    const Point offset = point - start;
    const double along = std::clamp(dot(offset, bone.reach) / dot(bone.reach, bone.reach), 0., 1.);
    return length(offset - along * bone.reach) -
           std::lerp(bone.start_radius, bone.end_radius, along);
  }
};

std::vector<Bone> draw_skeleton(Random random) {
  std::vector<Bone> bones(half_skeleton.begin(), half_skeleton.end());
  for (Bone& bone : bones) {
    bone.reach = (1 + length_variation * random.uniform(-1, 1)) * bone.reach;
    const double girth = 1 + girth_variation * random.uniform(-1, 1);
    bone.start_radius *= girth;
    bone.end_radius *= girth;
  }
  constexpr int paired = static_cast<int>(half_skeleton.size()) - first_paired;
  for (int i = first_paired; i < first_paired + paired; ++i) {
    Bone mirrored = bones[i];
    if (mirrored.parent >= first_paired) mirrored.parent += paired;
    mirrored.reach[0] *= -1;
    mirrored.hinge = {mirrored.hinge[0], -mirrored.hinge[1], -mirrored.hinge[2]};
    bones.push_back(mirrored);
  }
  return bones;
}

std::vector<Limb> draw_pose(const std::vector<Bone>& bones, Random& random) {
  const double fullness = 1 + breath * random.uniform(-1, 1);
  std::vector<Limb> limbs;
  for (const Bone& bone : bones) {
    const double effort = random.uniform();
    Limb limb = {.bone = bone, .angle = std::lerp(bone.least_angle, bone.most_angle, effort)};
    if (bone.parent >= 0) limb.start = limbs[bone.parent].start + bones[bone.parent].reach;
    limb.bone.start_radius *= fullness * (1 + bulge * (2 * effort - 1));
    limb.bone.end_radius *= fullness;
    limbs.push_back(limb);
  }
  return limbs;
}

/// A smooth minimum of the distances to the limbs.
double body_distance(const std::vector<Limb>& limbs, const Point& point) {
  double sum = 0;
  for (const Limb& limb : limbs) sum += std::exp(-limb.distance(point) / blend_width);
  return -blend_width * std::log(sum);
}

/// Down the gradient of the distance, which is of about unit length.
Point onto_body(const std::vector<Limb>& limbs, Point point) {
  constexpr double step = 1e-5;
  for (int i = 0; i < 2; ++i) {
    const double distance = body_distance(limbs, point);
    const auto slope = [&](const Point& axis) {
      return (body_distance(limbs, point + step * axis) - distance) / step;
    };
    point = point - distance * Point{slope(x_axis), slope(y_axis), slope(z_axis)};
  }
  return point;
}

/// The mean of where each limb would carry the point, weighted by nearness.
Point skin(const std::vector<Limb>& limbs, const Point& point) {
  Point sum = {};
  double total = 0;
  for (int i = 0; i < std::ssize(limbs); ++i) {
    const double weight = std::exp(-limbs[i].distance(point) / skin_width);
    if (weight < 1e-4) continue;
    Point carried = point;
    for (int j = i; j >= 0; j = limbs[j].bone.parent) {
      const Limb& limb = limbs[j];
      carried = limb.start + rotated(carried - limb.start, limb.bone.hinge, limb.angle);
    }
    sum = sum + weight * carried;
    total += weight;
  }
  return (1 / total) * sum;
}

/// The grid lies another way in every pose, and so do the triangles.
TriangleMesh triangulate(const std::vector<Limb>& limbs, Random& random) {
  const Point direction = {random.normal(), random.normal(), random.normal()};
  const Point axis = (1 / length(direction)) * direction;
  const double angle = random.uniform(0, 2 * std::numbers::pi);

  // A limb needs a radius of √3/2 spacings to be sure of an unbroken chain of nodes.
  std::vector<Limb> padded = limbs;
  for (Limb& limb : padded) {
    limb.bone.start_radius = std::max(limb.bone.start_radius, 0.9 * grid_spacing);
    limb.bone.end_radius = std::max(limb.bone.end_radius, 0.9 * grid_spacing);
  }
  const auto field = [&](const Point& p) { return body_distance(padded, rotated(p, axis, angle)); };
  TriangleMesh mesh = isosurface(field, grid_spacing * axis, grid_spacing);
  decimate(mesh, faces);
  remove_unused_vertices(mesh);
  for (Point& point : mesh.vertices) point = onto_body(limbs, rotated(point, axis, angle));
  return mesh;
}

}  // namespace

TriangleMesh make_figure(std::uint64_t seed, Index identity, Index pose) {
  const Random person = Random(seed).fork("identity", identity);
  Random random = person.fork("pose", pose);
  const std::vector<Limb> limbs = draw_pose(draw_skeleton(person.fork("skeleton")), random);
  TriangleMesh mesh = triangulate(limbs, random);
  for (Point& point : mesh.vertices) point = skin(limbs, point);
  mesh.stored_faces = std::ssize(mesh.triangles);
  return mesh;
}

}  // namespace taskdict
