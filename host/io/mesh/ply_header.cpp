#include "io/mesh/ply_header.hpp"

#include <algorithm>

#include "io/mesh/mesh_builder.hpp"
#include "io/text.hpp"

namespace taskdict {
namespace {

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
  } else if (element == "face" && property.length_type) {
    if (name == "vertex_indices" || name == "vertex_index") property.role = PlyProperty::corners;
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
  if (element.name == "tristrips" && element.count > 0) {
    text.fail("triangle strips are not read; save the mesh with faces");
  }
  Index least_bytes = 0;
  for (const PlyProperty& property : element.properties) {
    least_bytes += binary ? property.length_type.value_or(property.type).size : std::ssize("0");
  }
  text.require_room(element.count, least_bytes, excerpt(element.name) + " elements");
  if (element.name == "face") require_mesh_size(element.count, "faces", text);
}

}  // namespace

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

}  // namespace taskdict
