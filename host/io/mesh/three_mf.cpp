// 3MF: a zip archive of XML models, whose build places objects that are meshes or placed objects.
// Assimp reads neither zip64 nor the further models that slicers keep their meshes in.
#include <pugixml.hpp>
#include <sstream>
#include "core/error.hpp"
#include "io/archive.hpp"
#include "io/mesh/mesh_builder.hpp"
#include "io/text.hpp"

namespace taskdict {
namespace {

/// The images of the three axes, and of the origin.
using NodeTransform = std::array<Point, 4>;
constexpr NodeTransform unmoved = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}}};

Point in_frame(const NodeTransform& frame, const Point& point, double origin) {
  Point placed;
  for (int k = 0; k < 3; ++k)
    placed[k] = point[0] * frame[0][k] + point[1] * frame[1][k] + point[2] * frame[2][k] +
                origin * frame[3][k];
  return placed;
}

double xml_number(std::string_view text) {
  const std::optional<double> number = parse_real(text);
  if (!number) throw input_error("expected a number, found {}", excerpt(text));
  return *number;
}

class Package {
 public:
  explicit Package(Archive members) : members_(std::move(members)) {}

  TriangleMesh build() {
    for (const pugi::xml_node link : part("/_rels/.rels").children("Relationship")) {
      if (!std::string_view(link.attribute("Type").value()).ends_with("/3dmodel")) continue;
      const std::string model = link.attribute("Target").value();
      for (const pugi::xml_node item : part(model).child("build").children("item"))
        place(item, model, unmoved, 0);
    }
    if (mesh_.triangles.empty()) throw input_error("its build has no mesh");
    mesh_.stored_faces = std::ssize(mesh_.triangles);
    return std::move(mesh_);
  }

 private:
  pugi::xml_node part(const std::string& path) {
    const auto [document, is_new] = documents_.try_emplace(path);
    if (is_new) {
      const auto member = members_.find(path.substr(path.starts_with('/') ? 1 : 0));
      if (member == members_.end()) throw input_error("its part {} is missing", excerpt(path));
      if (const auto parsed =
              document->second.load_buffer(member->second.data(), member->second.size());
          !parsed)
        throw input_error("{}, byte {}: {}", member->first, parsed.offset, parsed.description());
    }
    return document->second.document_element();
  }

  /// `use` is an item of the build, or a component.
  void place(pugi::xml_node use, std::string model, const NodeTransform& parent, int depth) {
    if (depth > 64 || ++uses_ > 1'000'000)
      throw input_error("its objects contain each other, or too many others");
    NodeTransform frame = unmoved;
    for (const pugi::xml_attribute attribute : use.attributes()) {
      const std::string_view key = attribute.name();
      if (key.ends_with(":path")) model = attribute.value();
      if (key != "transform") continue;
      std::istringstream words(attribute.value());
      for (int k = 0; k < 12; ++k) {
        std::string word;
        words >> word;
        frame[k / 3][k % 3] = xml_number(word);
      }
    }
    for (int k = 0; k < 4; ++k) frame[k] = in_frame(parent, frame[k], k == 3 ? 1 : 0);

    const char* id = use.attribute("objectid").value();
    const pugi::xml_node object =
        part(model).child("resources").find_child_by_attribute("object", "id", id);
    if (object.empty())
      throw input_error("it uses the object {}, which it does not have", excerpt(id));
    add_mesh(object.child("mesh"), frame);
    for (const pugi::xml_node component : object.child("components").children("component"))
      place(component, model, frame, depth + 1);
  }

  void add_mesh(pugi::xml_node source, const NodeTransform& frame) {
    const Index first = std::ssize(mesh_.vertices);
    for (const pugi::xml_node vertex : source.child("vertices").children("vertex")) {
      const auto at = [&](const char* axis) { return xml_number(vertex.attribute(axis).value()); };
      if (!is_finite(mesh_.vertices.emplace_back(in_frame(frame, {at("x"), at("y"), at("z")}, 1))))
        throw input_error("a coordinate is not finite");
    }
    for (const pugi::xml_node triangle : source.child("triangles").children("triangle")) {
      const auto corner = [&](const char* key) {
        const int number = parse_integer<int>(triangle.attribute(key).value()).value_or(-1);
        if (number < 0 || first + number >= std::ssize(mesh_.vertices))
          throw input_error("a triangle has the vertex {}, which its mesh lacks",
                            excerpt(triangle.attribute(key).value()));
        return static_cast<int>(first + number);
      };
      mesh_.triangles.push_back({corner("v1"), corner("v2"), corner("v3")});
    }
    if (std::max(std::ssize(mesh_.vertices), std::ssize(mesh_.triangles)) > max_mesh_size)
      throw input_error("has more than the limit of {} vertices or triangles", max_mesh_size);
  }

  Archive members_;
  std::map<std::string, pugi::xml_document> documents_;
  TriangleMesh mesh_;
  Index uses_ = 0;
};

}  // namespace

// NOLINTNEXTLINE(performance-unnecessary-value-param): it is a Decoder.
TriangleMesh decode_3mf(std::string bytes, const std::string& name) {
  Package package(decode_archive(bytes, name));
  return with_error_context(name, [&] { return package.build(); });
}

}  // namespace taskdict
