// TOSCA keeps a shape in two text files:
//
//   NAME.vert   x y z    for each vertex
//   NAME.tri    i j k    for each triangle, counting from 1
#include <cmath>

#include "io/mesh/mesh_builder.hpp"
#include "io/mesh/mesh_formats.hpp"
#include "io/text.hpp"

namespace taskdict {
namespace {

std::array<double, 3> read_three_numbers(TextScanner& text) {
  const std::array numbers = {text.real(), text.real(), text.real()};
  if (!text.line().empty()) text.fail("the line has more than 3 numbers");
  return numbers;
}

std::vector<Point> read_vert_file(const Path& path) {
  const std::string bytes = without_byte_order_mark(read_bytes(path), path);
  TextScanner text(bytes, path, '#');
  std::vector<Point> vertices;
  while (text.next_line()) {
    require_finite(vertices.emplace_back(read_three_numbers(text)), text);
  }
  if (vertices.empty()) throw input_error("{}: the file is empty", path.string());
  return vertices;
}

}  // namespace

TriangleMesh read_tosca_pair(const Path& vert_file, const Path& tri_file) {
  const std::vector<Point> vertices = read_vert_file(vert_file);
  const std::string bytes = without_byte_order_mark(read_bytes(tri_file), tri_file);
  TextScanner text(bytes, tri_file, '#');
  MeshBuilder mesh(text, std::ssize(vertices), 1);
  for (const Point& point : vertices) mesh.add_vertex(point);
  while (text.next_line()) {
    // MATLAB's `save -ascii` writes 1 as 1.0000000e+00.
    for (const double number : read_three_numbers(text)) {
      mesh.add_corner(require_whole(number, text));
    }
    mesh.end_face();
  }
  return mesh.finish();
}

}  // namespace taskdict
