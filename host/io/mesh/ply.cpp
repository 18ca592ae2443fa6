// The data of a PLY file, read once for both encodings.
#include "io/mesh/mesh_builder.hpp"
#include "io/mesh/mesh_formats.hpp"
#include "io/mesh/ply_header.hpp"
#include "io/text.hpp"

namespace taskdict {
namespace {

/// One item of an element on each line.
struct TextValues {
  TextScanner& scanner;

  void begin_item(const PlyElement& element, Index i) const {
    scanner.require_line(i, element.count, "items of an element");
  }
  double number(ScalarType /*type*/) const { return scanner.real(); }
  void skip(ScalarType /*type*/) const {
    if (scanner.word().empty()) scanner.fail("the line has fewer values than the header lists");
  }
  void end_item() const {
    if (!scanner.line().empty()) scanner.fail("the line has more values than the header lists");
  }
  bool exhausted() const { return !scanner.next_line(); }
};

struct BinaryValues {
  BinaryScanner& scanner;

  void begin_item(const PlyElement& /*element*/, Index /*i*/) const {}
  double number(ScalarType type) const { return scanner.number(type); }
  void skip(ScalarType type) const { scanner.skip(type.size); }
  void end_item() const {}
  bool exhausted() const { return trim(scanner.remaining()).empty(); }
};

template <class Values>
Index whole_number(const Values& values, ScalarType type) {
  return require_whole(values.number(type), values.scanner);
}

template <class Values>
void read_list(const Values& values, const PlyProperty& list, MeshBuilder& mesh) {
  const Index length = whole_number(values, *list.length_type);
  if (length < 0) values.scanner.fail("a list has length {}", length);
  if (list.role == PlyProperty::corners) {
    for (Index i = 0; i < length; ++i) mesh.add_corner(whole_number(values, list.type));
    mesh.end_face();
  } else {
    for (Index i = 0; i < length; ++i) values.skip(list.type);
  }
}

template <class Values>
void read_element(const Values& values, const PlyElement& element, MeshBuilder& mesh) {
  if (element.properties.empty()) return;
  const bool is_vertex = element.name == "vertex";
  for (Index i = 0; i < element.count; ++i) {
    values.begin_item(element, i);
    Point point{};
    for (const PlyProperty& property : element.properties) {
      if (property.length_type) {
        read_list(values, property, mesh);
      } else if (property.role == PlyProperty::unused) {
        values.skip(property.type);
      } else {
        point[property.role] = values.number(property.type);
      }
    }
    values.end_item();
    if (is_vertex) mesh.add_vertex(point);
  }
}

template <class Values>
TriangleMesh read_body(const Values& values, const PlyHeader& header) {
  MeshBuilder mesh(values.scanner, header.vertices);
  for (const PlyElement& element : header.elements) read_element(values, element, mesh);
  if (!values.exhausted()) values.scanner.fail("the file goes on after the elements of its header");
  return mesh.finish();
}

}  // namespace

TriangleMesh decode_ply(std::string bytes, const std::string& name) {
  bytes = without_byte_order_mark(std::move(bytes), name);
  TextScanner text(bytes, name);
  const PlyHeader header = read_ply_header(text);
  if (!header.binary) return read_body(TextValues{text}, header);
  BinaryScanner data(bytes, name, bytes.size() - text.remaining().size());
  return read_body(BinaryValues{data}, header);
}

}  // namespace taskdict
