#include "cli/commands.hpp"
#include "files/archive.hpp"
#include "files/matrix_file.hpp"
#include "files/mesh_file.hpp"
#include "shapes/description_file.hpp"
#include "shapes/keys.hpp"
#include "shapes/model_file.hpp"

namespace taskdict::commands {
namespace {

Json inspect_mesh(const Path& path) {
  const Mesh mesh = read_mesh(path);
  const Survey found = survey(mesh);
  return {{"kind", "mesh"},
          {"vertices", mesh.vertices.size()},
          {"faces", mesh.stored_faces},
          {"triangles", mesh.triangles.size()},
          {"components", found.components},
          {"area", found.area},
          {"repairs", found.repairs}};
}

Json inspect_model(const Path& path) {
  ShapeModel model = read_model(path);
  Json json = {{"kind", "shape model"},
               {"format_version", model_format_version},
               {"atoms", model.dictionary.rows()},
               {"dimension", model.dictionary.cols()},
               {"from_descriptor_files", model.from_descriptor_files},
               {"collection_scale", model.options.describe.scale},
               {"sigma", model.sigma}};
  Settings settings;
  bind_keys(settings, model.options);
  for (const std::string& key : settings.keys()) {
    std::visit([&](const auto& value) { json["settings"][key] = value; }, settings.get(key));
  }
  return json;
}

Json inspect_matrix(const char* kind, const Matrix<double>& matrix) {
  const auto [least, most] = std::ranges::minmax(matrix.values());
  return {{"kind", kind},
          {"rows", matrix.rows()},
          {"columns", matrix.cols()},
          {"least", least},
          {"most", most}};
}

Json inspect_any(const std::string& source) {
  if (is_model_file(source)) return inspect_model(source);
  if (is_mesh_file(source)) return inspect_mesh(source);
  if (is_description_file(source) && read_archive(source).contains("descriptors.npy")) {
    return inspect_matrix("descriptors", read_description(source).descriptors.cast<double>());
  }
  return inspect_matrix("matrix", read_matrix<double>(source));
}

// A line for each entry, and for each item of a list.
std::string as_lines(const Json& object) {
  std::string text;
  const auto add = [&](const std::string& key, const Json& value) {
    text += fmt::format("{:<29} {}\n", key,
                        value.is_string()         ? value.get<std::string>()
                        : value.is_number_float() ? fmt::format("{:.7g}", value.get<double>())
                                                  : value.dump());
  };
  for (const auto& item : object.items()) {
    if (item.value().is_object()) {
      text += "\n" + as_lines(item.value());
    } else if (item.value().empty()) {
      add(item.key(), "none");
    } else {
      for (const Json& value : item.value()) add(item.key(), value);
    }
  }
  return text;
}

}  // namespace

Outcome inspect(const Arguments& arguments) {
  const Json json = inspect_any(arguments.input);
  return {json, as_lines(json)};
}

}  // namespace taskdict::commands
