// The header of a Stanford PLY file lists its elements, in the order of their data:
//
//   ply
//   format ascii|binary_little_endian|binary_big_endian 1.0
//   element NAME COUNT
//   property TYPE NAME
//   property list LENGTH_TYPE TYPE NAME
//   end_header
#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "io/mesh/mesh_builder.hpp"
#include "io/scanner.hpp"
#include "io/text.hpp"

namespace taskdict {
namespace {

struct PlyProperty {
  enum Role { x, y, z, corners, strips, unused };

  Role role = unused;
  ScalarType type;
  std::optional<ScalarType> length_type;  ///< Only a list has one.
};

struct PlyElement {
  std::string name;
  Index count = 0;
  std::vector<PlyProperty> properties;
};

struct PlyHeader {
  bool binary = false;
  Index vertices = 0;
  std::vector<PlyElement> elements;
};

ScalarType parse_type(std::string_view word, std::endian order, const TextScanner& text) {
  using enum ScalarType::Kind;
  if (word == "char" || word == "int8") return {signed_integer, 1, order};
  if (word == "uchar" || word == "uint8") return {unsigned_integer, 1, order};
  if (word == "short" || word == "int16") return {signed_integer, 2, order};
  if (word == "ushort" || word == "uint16") return {unsigned_integer, 2, order};
  if (word == "int" || word == "int32") return {signed_integer, 4, order};
  if (word == "uint" || word == "uint32") return {unsigned_integer, 4, order};
  if (word == "int64") return {signed_integer, 8, order};
  if (word == "uint64") return {unsigned_integer, 8, order};
  if (word == "float" || word == "float32") return {real, 4, order};
  if (word == "double" || word == "float64") return {real, 8, order};
  text.fail("unknown property type {}", excerpt(word));
}

PlyProperty read_property(TextScanner& text, std::string_view element, std::endian order) {
  PlyProperty property;
  std::string_view type = text.word();
  if (type == "list") {
    property.length_type = parse_type(text.word(), order, text);
    type = text.word();
  }
  property.type = parse_type(type, order, text);

  const std::string name = lower_case(text.word());
  if (element == "vertex" && !property.length_type) {
    if (name == "x") property.role = PlyProperty::x;
    if (name == "y") property.role = PlyProperty::y;
    if (name == "z") property.role = PlyProperty::z;
  } else if (property.length_type && (name == "vertex_indices" || name == "vertex_index")) {
    if (element == "face") property.role = PlyProperty::corners;
    if (element == "tristrips") property.role = PlyProperty::strips;
  }
  return property;
}

void check_element(const PlyElement& element, bool binary, const TextScanner& text) {
  const auto has = [&](PlyProperty::Role role) {
    return std::ranges::count(element.properties, role, &PlyProperty::role) == 1;
  };
  if (element.name == "vertex" &&
      !(has(PlyProperty::x) && has(PlyProperty::y) && has(PlyProperty::z))) {
    text.fail("the vertex element needs the properties x, y and z, once each");
  }
  if (element.name == "face" && element.count > 0 && !has(PlyProperty::corners)) {
    text.fail("the face element needs one list named vertex_indices");
  }
  if (element.name == "tristrips" && element.count > 0 && !has(PlyProperty::strips)) {
    text.fail("the tristrips element needs one list named vertex_indices");
  }
  Index least_bytes = 0;
  for (const PlyProperty& property : element.properties) {
    least_bytes += binary ? property.length_type.value_or(property.type).size : std::ssize("0");
  }
  text.require_room(element.count, least_bytes, excerpt(element.name) + " elements");
  if (element.name == "face") require_mesh_size(element.count, "faces", text);
}

/// Leaves `text` at the end of the header. The one "vertex" element has the roles x, y and z, each
/// "face" element has corners, and every count fits in the file.
PlyHeader read_ply_header(TextScanner& text) {
  if (!text.next_line() || lower_case(text.line()) != "ply") {
    text.fail("expected 'ply', found {}", excerpt(text.line()));
  }
  PlyHeader header;
  std::endian order = std::endian::little;
  while (text.next_line() && text.line() != "end_header") {
    const std::string_view keyword = text.word();
    if (keyword == "format") {
      const std::string_view format = text.word();
      if (format == "binary_big_endian") order = std::endian::big;
      header.binary = format == "binary_big_endian" || format == "binary_little_endian";
      if (!header.binary && format != "ascii") text.fail("unknown format {}", excerpt(format));
    } else if (keyword == "element") {
      header.elements.push_back({lower_case(text.word()), text.integer(), {}});
    } else if (keyword == "property") {
      if (header.elements.empty()) text.fail("a property comes before any element");
      PlyElement& element = header.elements.back();
      element.properties.push_back(read_property(text, element.name, order));
    }
    // Any other line is a comment. Some exporters leave out the word.
  }
  if (text.line().empty()) text.fail("the file is cut short: it has no end_header");

  if (std::ranges::count(header.elements, "vertex", &PlyElement::name) != 1) {
    text.fail("the header needs one vertex element");
  }
  for (const PlyElement& element : header.elements) {
    check_element(element, header.binary, text);
    if (element.name == "vertex") header.vertices = element.count;
  }
  return header;
}

// The data of a PLY file, read once for both encodings.

/// One item of an element on each line, which may go on with values that the header leaves out.
struct TextValues {
  TextScanner& scanner;

  void begin_item(const PlyElement& element, Index i) const {
    scanner.require_line(i, element.count, "items of an element");
  }
  double number(ScalarType /*type*/) const { return scanner.real(); }
  void skip(ScalarType /*type*/) const {
    if (scanner.word().empty()) scanner.fail("the line has fewer values than the header lists");
  }
  void end_item(const PlyElement& /*element*/) const {}
  bool exhausted() const { return !scanner.next_line(); }
};

struct BinaryValues {
  BinaryScanner& scanner;
  const PlyElement* longer = nullptr;  ///< Each of its items has `surplus` undeclared bytes.
  Index surplus = 0;

  void begin_item(const PlyElement& /*element*/, Index /*i*/) const {}
  double number(ScalarType type) const { return scanner.number(type); }
  void skip(ScalarType type) const { scanner.skip(type.size); }
  void end_item(const PlyElement& element) const { scanner.skip(&element == longer ? surplus : 0); }
  bool exhausted() const { return is_padding(scanner.remaining()); }
};

template <class Values>
Index whole_number(const Values& values, ScalarType type) {
  return require_whole(values.number(type), values.scanner);
}

/// Each vertex makes a triangle with the two before it, and −1 starts a new strip. Every other
/// triangle is turned over, and those that repeat a vertex only join two strips.
template <class Values>
void read_strips(const Values& values, ScalarType type, Index length, MeshBuilder& mesh) {
  std::array<Index, 3> last{};
  for (Index i = 0, place = 0; i < length; ++i) {
    last = {last[1], last[2], whole_number(values, type)};
    auto [a, b, c] = last;
    place = c == -1 || c == std::numeric_limits<std::uint32_t>::max() ? 0 : place + 1;
    if (place < 3 || a == b || b == c || a == c) continue;
    if (place % 2 == 0) std::swap(a, b);
    for (const Index corner : {a, b, c}) mesh.add_corner(corner);
    mesh.end_face();
  }
}

template <class Values>
void read_list(const Values& values, const PlyProperty& list, MeshBuilder& mesh) {
  const Index length = whole_number(values, *list.length_type);
  if (length < 0) values.scanner.fail("a list has length {}", length);
  if (list.role == PlyProperty::corners) {
    for (Index i = 0; i < length; ++i) mesh.add_corner(whole_number(values, list.type));
    mesh.end_face();
  } else if (list.role == PlyProperty::strips) {
    read_strips(values, list.type, length, mesh);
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
    values.end_item(element);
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

/// The mesh, if the file has bytes to spare beyond triangles, and exactly one element reads with an
/// equal share of them after each item.
std::optional<TriangleMesh> read_longer_items(const BinaryScanner& start, const PlyHeader& header) {
  Index spare = std::ssize(start.remaining());
  for (const PlyElement& element : header.elements) {
    for (const auto& [role, type, length_type] : element.properties)
      spare -= element.count * (length_type ? length_type->size + 3 * type.size : type.size);
  }
  std::vector<TriangleMesh> readings;
  for (const PlyElement& element : header.elements) {
    if (spare <= 0 || element.count == 0 || spare % element.count != 0) continue;
    try {
      BinaryScanner data = start;
      TriangleMesh mesh = read_body(BinaryValues{data, &element, spare / element.count}, header);
      if (mesh.stored_faces > 1 && std::ssize(mesh.triangles) == mesh.stored_faces &&
          data.remaining().empty())
        readings.push_back(std::move(mesh));
    } catch (const InputError&) {
      continue;
    }
  }
  if (readings.size() != 1) return std::nullopt;
  return std::move(readings.front());
}

}  // namespace

TriangleMesh decode_ply(std::string bytes, const std::string& name) {
  bytes = without_byte_order_mark(std::move(bytes), name);
  TextScanner text(bytes, name);
  const PlyHeader header = read_ply_header(text);
  if (!header.binary) return read_body(TextValues{text}, header);
  BinaryScanner data(bytes, name, bytes.size() - text.remaining().size());
  if (std::optional<TriangleMesh> mesh = read_longer_items(data, header)) return std::move(*mesh);
  return read_body(BinaryValues{data}, header);
}

}  // namespace taskdict
