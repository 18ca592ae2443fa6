// Wavefront OBJ. Of its statements only two describe a polygonal surface:
//
//   v x y z [w or colour]
//   f v[/texture[/normal]] …    v counts from 1, or back from the latest vertex if negative
#include "io/mesh/mesh_builder.hpp"
#include "io/text.hpp"

namespace taskdict {
namespace {

Index count_vertices(TextScanner text) {
  Index count = 0;
  while (text.next_line()) count += text.word() == "v" ? 1 : 0;
  return count;
}

/// A backslash continues a statement on the next line.
void join_lines(TextScanner& text) {
  while (text.line() == "\\") text.next_line();
}

double read_coordinate(TextScanner& text) {
  join_lines(text);
  return text.real();
}

/// `is_open` tells that the file's last line has no end.
void read_face(TextScanner& text, bool is_open, MeshBuilder& mesh) {
  Index corners = 0;
  for (join_lines(text); !text.line().empty(); join_lines(text)) {
    ++corners;
    const std::string_view corner = text.word();
    const auto number = parse_integer<Index>(corner.substr(0, corner.find('/')));
    if (!number) text.fail("expected a vertex index, found {}", excerpt(corner));
    if (*number < -mesh.vertices_so_far()) {
      text.fail("vertex index {} is out of range: {} vertices come before it", *number,
                mesh.vertices_so_far());
    }
    mesh.add_corner(*number < 0 ? mesh.vertices_so_far() + 1 + *number : *number);
  }
  if (corners == 0 || (corners < 3 && is_open && text.remaining().empty()))
    text.fail("the file is cut short or damaged: a face has {} corners", corners);
  mesh.end_face();
}

}  // namespace

TriangleMesh decode_obj(std::string bytes, const std::string& name) {
  bytes = without_byte_order_mark(std::move(bytes), name);
  TextScanner text(bytes, name, '#');
  const Index vertices = count_vertices(text);
  if (vertices == 0) throw input_error("{}: not an OBJ mesh: it has no 'v' lines", name);

  MeshBuilder mesh(text, vertices, 1);
  while (text.next_line()) {
    const std::string_view keyword = text.word();
    if (keyword == "v") {
      mesh.add_vertex({read_coordinate(text), read_coordinate(text), read_coordinate(text)});
    } else if (keyword == "f") {
      read_face(text, !is_space(bytes.back()), mesh);
    }
  }
  return mesh.finish();
}

}  // namespace taskdict
