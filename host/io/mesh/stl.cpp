// STL lists each triangle's three positions, with no indices.
//
//   text     solid NAME, then for each triangle: facet normal, outer loop, vertex x y z (thrice),
//            endloop, endfacet; then endsolid
//   binary   80 free bytes, a 32-bit count, then for each triangle 12 floats and 2 free bytes,
//            which a few programs take for the number of bytes that follow

#include "io/mesh/mesh_builder.hpp"
#include "io/mesh/position_table.hpp"
#include "io/text.hpp"

namespace taskdict {
namespace {

constexpr Index header_size = 80;
constexpr Index facet_size = 50;
constexpr ScalarType count_type{ScalarType::unsigned_integer, 4};
constexpr ScalarType attribute_type{ScalarType::unsigned_integer, 2};

/// Gives equal positions one vertex, numbered in order of appearance.
class Welder {
 public:
  int vertex_at(const Point& point, const Scanner& scanner) {
    require_finite(point, scanner);
    require_mesh_size(positions_.size(), "vertices", scanner);
    return positions_.number_of(point);
  }
  void add(const Triangle& triangle, const Scanner& scanner) {
    require_mesh_size(++mesh_.stored_faces, "triangles", scanner);
    mesh_.triangles.push_back(triangle);
  }

  TriangleMesh finish() {
    mesh_.vertices = std::move(positions_).positions();
    return std::move(mesh_);
  }

 private:
  TriangleMesh mesh_;
  PositionTable positions_;
};

/// A binary header may start with "solid" too, or with anything else. What tells it from text is
/// a zero byte, which the count of a file below 800 MB has, or a size that agrees with the count.
bool is_binary(std::string_view bytes) {
  if (std::ssize(bytes) < header_size + count_type.size) return false;
  const auto facets = static_cast<Index>(load_scalar(&bytes[header_size], count_type));
  if (std::ssize(bytes) == header_size + count_type.size + facets * facet_size) return true;
  return !is_utf16(bytes) && bytes.substr(header_size, count_type.size).find('\0') != bytes.npos;
}

/// The bytes after the facets, if each is followed by as many bytes as its last two state.
std::optional<std::string_view> after_counted_attributes(std::string_view bytes, Index facets) {
  for (Index i = 0; i < facets; ++i) {
    if (std::ssize(bytes) < facet_size) return std::nullopt;
    const auto size =
        facet_size + static_cast<Index>(load_scalar(&bytes[facet_size - 2], attribute_type));
    if (std::ssize(bytes) < size) return std::nullopt;
    bytes.remove_prefix(size);
  }
  return bytes;
}

/// A program that writes to a pipe cannot go back to fill in the count.
Index uncounted_facets(std::string_view bytes) {
  const std::size_t last = bytes.find_last_not_of('\0');
  return is_padding(bytes) ? 0 : std::min<Index>(last / facet_size + 1, bytes.size() / facet_size);
}

TriangleMesh read_binary_facets(BinaryScanner data) {
  auto facets = static_cast<Index>(data.number(count_type));
  const bool is_counted = facets > 0;
  if (!is_counted) facets = uncounted_facets(data.remaining());
  data.require_room(facets, facet_size, "triangles");
  require_mesh_size(facets, "triangles", data);
  const std::string_view body = data.remaining();
  const std::string_view plain_rest = body.substr(std::min(facets * facet_size, std::ssize(body)));
  const auto counted_rest = after_counted_attributes(body, facets);
  const bool has_attributes = counted_rest && (counted_rest->empty() || !is_padding(plain_rest));
  const auto real = [&] { return data.number({ScalarType::real, 4}); };
  Welder mesh;
  for (Index i = 0; i < facets; ++i) {
    data.skip(12);
    Triangle triangle{};
    for (int& corner : triangle) corner = mesh.vertex_at({real(), real(), real()}, data);
    mesh.add(triangle, data);
    const auto attribute = static_cast<Index>(data.number(attribute_type));
    if (has_attributes) data.skip(attribute);
  }
  // A few stray bytes cannot be a facet, but show that a count that was worked out is wrong.
  if (!is_padding(data.remaining()) &&
      (!is_counted || std::ssize(data.remaining()) >= facet_size)) {
    data.fail("the file goes on after the {} triangles of its header", facets);
  }
  return mesh.finish();
}

TriangleMesh read_text_facets(TextScanner text) {
  if (!text.next_line() || !lower_case(text.line()).starts_with("solid")) {
    text.fail("not an STL file: expected 'solid', found {}", excerpt(text.line()));
  }
  Welder mesh;
  std::vector<int> corners;
  std::string keyword;
  while (text.next_line()) {
    keyword = lower_case(text.word());
    if (keyword == "vertex") {
      corners.push_back(mesh.vertex_at({text.real(), text.real(), text.real()}, text));
    } else if (keyword == "endloop" || !corners.empty()) {
      if (corners.size() != 3) text.fail("a facet has {} vertices, not 3", corners.size());
      mesh.add({corners[0], corners[1], corners[2]}, text);
      corners.clear();
    }
  }
  // Some exporters write "end solid".
  if (!keyword.starts_with("endsolid") && keyword != "end") {
    text.fail("the file is cut short: it does not end in 'endsolid'");
  }
  return mesh.finish();
}

}  // namespace

TriangleMesh decode_stl(std::string bytes, const std::string& name) {
  if (is_binary(bytes)) return read_binary_facets({bytes, name, header_size});
  bytes = without_byte_order_mark(std::move(bytes), name);
  return read_text_facets({bytes, name});
}

}  // namespace taskdict
