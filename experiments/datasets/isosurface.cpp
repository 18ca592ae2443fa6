// Marching tetrahedra, which follows the surface from cube to cube.
#include "datasets/isosurface.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "geometry/mesh/vector3.hpp"

namespace taskdict {
namespace {

using Node = std::array<int, 3>;

/// The six tetrahedra round a cube's diagonal. A corner's bits are its offsets in x, y and z.
constexpr std::array<std::array<int, 4>, 6> tetrahedra = {
    {{0, 1, 3, 7}, {0, 1, 5, 7}, {0, 2, 3, 7}, {0, 2, 6, 7}, {0, 4, 5, 7}, {0, 4, 6, 7}}};

struct Sample {
  Node node;
  Point position;
  double value;
};

class Tracer {
 public:
  void add_tetrahedron(std::array<Sample, 4> corners) {
    const auto outside =
        std::ranges::partition(corners, [](const Sample& s) { return s.value < 0; });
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
  int crossing(const Sample& in, const Sample& out) {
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
  std::map<std::pair<Node, Node>, int> crossings_;
};

}  // namespace

TriangleMesh isosurface(const std::function<double(const Point&)>& field, const Point& inside,
                        double spacing) {
  std::map<Node, double> values;
  const auto sample = [&](const Node& node) {
    const Point position = inside + Point{spacing * node[0], spacing * node[1], spacing * node[2]};
    const auto [entry, is_new] = values.try_emplace(node);
    if (is_new) entry->second = field(position);
    return Sample{node, position, entry->second};
  };
  Node start = {0, 0, 0};
  while (sample({start[0] + 1, 0, 0}).value < 0) ++start[0];

  Tracer tracer;
  std::set<Node> seen = {start};
  for (std::vector<Node> pending = {start}; !pending.empty();) {
    const Node cube = pending.back();
    pending.pop_back();
    std::array<Sample, 8> corners;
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
      Node neighbour = cube;
      neighbour[axis] += 2 * (face % 2) - 1;
      if (inner % 4 != 0 && seen.insert(neighbour).second) pending.push_back(neighbour);
    }
  }
  return std::move(tracer.mesh());
}

}  // namespace taskdict
