#include "support/meshes.hpp"

#include <map>
#include <numbers>

#include "geometry/mesh/vector3.hpp"

namespace taskdict {

TriangleMesh icosphere(int subdivisions) {
  TriangleMesh mesh;
  for (const double a : {-1.0, 1.0}) {
    for (const double b : {-std::numbers::phi, std::numbers::phi}) {
      mesh.vertices.insert(mesh.vertices.end(), {{0, a, b}, {a, b, 0}, {b, 0, a}});
    }
  }
  const auto near = [&](int i, int j) { return length(mesh.vertices[i] - mesh.vertices[j]) < 2.1; };
  for (int code = 0; code < 12 * 12 * 12; ++code) {
    const int i = code / 144, j = code / 12 % 12, k = code % 12;
    const bool outward = dot(area_vector(mesh, {i, j, k}), mesh.vertices[i]) > 0;
    if (i < j && i < k && outward && near(i, j) && near(j, k) && near(k, i)) {
      mesh.triangles.push_back({i, j, k});
    }
  }
  for (int level = 0; level < subdivisions; ++level) {
    std::map<std::pair<int, int>, int> middles;
    const auto middle = [&](int a, int b) {
      const auto [entry, is_new] = middles.try_emplace(std::minmax(a, b), mesh.vertices.size());
      if (is_new) mesh.vertices.push_back(0.5 * (mesh.vertices[a] + mesh.vertices[b]));
      return entry->second;
    };
    std::vector<Triangle> finer;
    for (const auto& [a, b, c] : mesh.triangles) {
      const int ab = middle(a, b), bc = middle(b, c), ca = middle(c, a);
      finer.insert(finer.end(), {{a, ab, ca}, {b, bc, ab}, {c, ca, bc}, {ab, bc, ca}});
    }
    mesh.triangles = finer;
  }
  for (Point& point : mesh.vertices) point = (1 / length(point)) * point;
  return mesh;
}

TriangleMesh potato(int subdivisions) {
  TriangleMesh mesh = icosphere(subdivisions);
  for (Point& point : mesh.vertices) {
    const auto [x, y, z] = point;
    point = (1 + 0.2 * std::sin(3 * x + y + 1) * std::cos(2 * z + 0.5)) * Point{2 * x, y, 0.7 * z};
  }
  return mesh;
}

TriangleMesh sheet(int width, int height) {
  TriangleMesh mesh;
  for (int y = 0; y <= height; ++y) {
    for (int x = 0; x <= width; ++x) {
      const int last = y * (width + 1) + x;
      mesh.vertices.push_back({1.0 * x, 1.0 * y, 0});
      if (x == 0 || y == 0) continue;
      mesh.triangles.push_back({last, last - 1, last - width - 2});
      mesh.triangles.push_back({last, last - width - 2, last - width - 1});
    }
  }
  return mesh;
}

void add_part(TriangleMesh& mesh, const TriangleMesh& part, double scale, const Point& offset) {
  const int first = static_cast<int>(mesh.vertices.size());
  for (const Point& point : part.vertices) mesh.vertices.push_back(scale * point + offset);
  for (const auto& [a, b, c] : part.triangles) {
    mesh.triangles.push_back({first + a, first + b, first + c});
  }
}

TriangleMesh tangle(Random random) {
  TriangleMesh mesh = sheet(1, 1);
  const auto coordinate = [&] { return static_cast<double>(random.below(3)); };
  for (Index i = random.below(30); i > 0; --i) {
    mesh.vertices.push_back({coordinate(), coordinate(), coordinate()});
  }
  const auto vertex = [&] { return static_cast<int>(random.below(std::ssize(mesh.vertices))); };
  for (Index i = random.below(60); i > 0; --i) {
    mesh.triangles.push_back({vertex(), vertex(), vertex()});
  }
  return mesh;
}

DescribeOptions brief_options() {
  DescribeOptions options;
  options.spectrum.eigenpairs = 60;
  return options;
}

bool same_bits(const MeshDescription& a, const MeshDescription& b) {
  return a.eigenvalues == b.eigenvalues && a.areas == b.areas && a.descriptors == b.descriptors;
}

TriangleMesh box(const Point& sides) {
  TriangleMesh mesh;
  for (int i = 0; i < 8; ++i)
    mesh.vertices.push_back({sides[0] * (i >> 2), sides[1] * (i >> 1 & 1), sides[2] * (i & 1)});
  for (const auto& [a, b, c, d] : {std::array{0, 1, 3, 2},
                                   {4, 6, 7, 5},
                                   {0, 4, 5, 1},
                                   {2, 3, 7, 6},
                                   {0, 2, 6, 4},
                                   {1, 5, 7, 3}})
    mesh.triangles.insert(mesh.triangles.end(), {{a, b, c}, {a, c, d}});
  return mesh;
}

TriangleMesh quartered(TriangleMesh mesh, std::size_t count) {
  for (std::size_t t = 0; t < count; ++t) {
    const auto [a, b, c] = mesh.triangles[t];
    const int m = static_cast<int>(mesh.vertices.size());
    for (const auto& [from, to] : {std::pair(a, b), {b, c}, {c, a}})
      mesh.vertices.push_back(0.5 * (mesh.vertices[from] + mesh.vertices[to]));
    mesh.triangles[t] = {m, m + 1, m + 2};
    mesh.triangles.insert(mesh.triangles.end(), {{a, m, m + 2}, {b, m + 1, m}, {c, m + 2, m + 1}});
  }
  return mesh;
}

TriangleMesh cracked(const TriangleMesh& mesh, double share) {
  TriangleMesh soup;
  for (const Triangle& corners : mesh.triangles) {
    const Point centre = (1.0 / 3) * (mesh.vertices[corners[0]] + mesh.vertices[corners[1]] +
                                      mesh.vertices[corners[2]]);
    const int first = static_cast<int>(soup.vertices.size());
    for (const int corner : corners)
      soup.vertices.push_back(mesh.vertices[corner] + share * (centre - mesh.vertices[corner]));
    soup.triangles.push_back({first, first + 1, first + 2});
  }
  return soup;
}

}  // namespace taskdict
