// Geomview's Object File Format:
//
//   [ST][C][N]OFF [BINARY]
//   vertices faces edges
//   x y z [normal] [colour] [texture]    for each vertex
//   n i₁ … iₙ [colour]                   for each face
//   [2] i j                              for each edge, from a few programs
#include <algorithm>

#include "io/mesh/mesh_builder.hpp"
#include "io/text.hpp"

namespace taskdict {
namespace {

/// Passes the keyword, which may be absent or glued to the counts, as in ModelNet. Returns how many
/// numbers follow x y z in a binary vertex.
int read_keyword(TextScanner& text) {
  if (!text.next_line()) text.fail("the file holds only comments and blank lines");
  std::string_view rest = text.line();
  const auto take = [&](std::string_view letters) {
    const bool found = rest.starts_with(letters);
    if (found) rest.remove_prefix(letters.size());
    return found;
  };
  int extras = take("ST") ? 2 : 0;
  if (take("C")) extras += 4;
  if (take("N")) extras += 3;
  if (take("C")) extras += 4;  // Some programs write NCOFF.
  if (take("OFF") || take("off")) {
    text.skip(text.line().size() - rest.size());
  } else if (!parse_integer<Index>(rest.substr(0, rest.find_first_of(" \t")))) {
    text.fail("expected OFF, COFF or NOFF, found {}", excerpt(text.line()));
  }
  return extras;
}

bool is_edge(TextScanner text) {
  const std::string_view first = text.word();
  const bool has_two = parse_integer<Index>(first) && parse_integer<Index>(text.word());
  return has_two && (text.line().empty() || first == "2");
}

TriangleMesh read_text_body(TextScanner& text) {
  if (text.line().empty() && !text.next_line()) text.fail("the file ends before its counts");
  const Index vertices = text.integer();
  const Index faces = text.integer();
  text.require_room(vertices, std::ssize("0 0 0"), "vertices");
  text.require_room(faces, std::ssize("0"), "faces");
  require_mesh_size(faces, "faces", text);

  MeshBuilder mesh(text, vertices);
  for (Index i = 0; i < vertices; ++i) {
    text.require_line(i, vertices, "vertices");
    mesh.add_vertex({text.real(), text.real(), text.real()});
  }
  for (Index i = 0; i < faces; ++i) {
    text.require_line(i, faces, "faces");
    const Index corners = text.integer();
    if (corners < 1) text.fail("a face has {} corners", corners);
    for (Index j = 0; j < corners; ++j) mesh.add_corner(text.integer());
    mesh.end_face();
  }
  while (text.next_line()) {
    if (is_edge(text)) continue;
    text.fail("the file goes on after the {} vertices and {} faces of its header", vertices, faces);
  }
  return mesh.finish();
}

/// The file does not state its byte order. Counts read in the wrong one are nearly always too large
/// for the file; if both fit, the right ones fill more of it.
std::endian guess_order(const BinaryScanner& data) {
  const auto least_bytes = [&](std::endian order) {
    BinaryScanner counts = data;
    const ScalarType count{ScalarType::unsigned_integer, 4, order};
    const double vertices = counts.number(count);
    return 12 * vertices + 8 * counts.number(count);
  };
  const double big = least_bytes(std::endian::big);
  const double little = least_bytes(std::endian::little);
  const bool both_fit = std::max(big, little) <= static_cast<double>(data.remaining().size());
  return (big > little) == both_fit ? std::endian::big : std::endian::little;
}

/// Geomview writes big-endian numbers, and a counted colour after each face. PMP and OpenMesh write
/// little-endian ones, and no colour.
TriangleMesh read_binary_body(BinaryScanner data, int extras) {
  const std::endian order = guess_order(data);
  const auto real = [&] { return data.number({ScalarType::real, 4, order}); };
  const auto integer = [&] {
    return static_cast<Index>(data.number({ScalarType::signed_integer, 4, order}));
  };
  const Index vertices = integer();
  const Index faces = integer();
  data.skip(4);
  data.require_room(vertices, 12, "vertices");
  data.require_room(faces, 8, "faces");
  require_mesh_size(faces, "faces", data);

  MeshBuilder mesh(data, vertices);
  for (Index i = 0; i < vertices; ++i) {
    mesh.add_vertex({real(), real(), real()});
    data.skip(4 * extras);
  }
  for (Index i = 0; i < faces; ++i) {
    const Index corners = integer();
    if (corners < 1) data.fail("a face has {} corners", corners);
    for (Index j = 0; j < corners; ++j) mesh.add_corner(integer());
    mesh.end_face();
    if (order == std::endian::big) data.skip(4 * integer());
  }
  if (!is_padding(data.remaining())) {
    data.fail("the file goes on after the {} vertices and {} faces of its header", vertices, faces);
  }
  return mesh.finish();
}

}  // namespace

TriangleMesh decode_off(std::string bytes, const std::string& name) {
  bytes = without_byte_order_mark(std::move(bytes), name);
  TextScanner text(bytes, name, '#');
  const int extras = read_keyword(text);
  if (text.line() != "BINARY") return read_text_body(text);
  return read_binary_body({bytes, name, bytes.size() - text.remaining().size()}, extras);
}

}  // namespace taskdict
