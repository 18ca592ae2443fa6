#include "pipeline/shapes/listing.hpp"

#include <set>

#include "geometry/descriptors/description_file.hpp"
#include "io/dataset/shape_folder.hpp"
#include "io/mesh/mesh_file.hpp"

namespace taskdict {
namespace {

std::string whole_path(const Path& path) {
  return absolute(path).lexically_normal();
}

std::vector<ShapeRef> shapes_of(const ShapeFolder& folder, const Run& run) {
  for (const Path& path : folder.unlabelled)
    run.warn("{}: has no label, and is left out", path.string());
  for (const Path& path : folder.empty_classes)
    run.warn("{}: holds no shapes, and is no class", path.string());
  std::vector<ShapeRef> shapes;
  for (const ShapeEntry& entry : folder.shapes) shapes.push_back({entry});
  return shapes;
}

std::vector<ShapeRef> list_folder(const Path& folder, const Run& run) {
  if (std::ranges::any_of(visible_entries(folder), is_label_file))
    return shapes_of(list_shapes(folder, {}, MissingFiles::listed), run);
  std::vector<ShapeRef> shapes;
  const ShapeFiles files(folder);
  std::set<Path> meshes;
  for (const std::string& name : files.names()) {
    if (!is_description_file(name)) meshes.insert(Path(name).replace_extension());
  }
  for (const std::string& name : files.names()) {
    if (is_description_file(name) && meshes.contains(Path(name).replace_extension())) {
      run.warn("{}: is left out, since its mesh is there", (folder / name).string());
    } else {
      const std::size_t slash = name.find('/');
      shapes.push_back({{folder / name, name, slash == name.npos ? "" : name.substr(0, slash)}});
    }
  }
  if (shapes.empty()) throw input_error("{}: holds no meshes or .npz files", folder.string());
  return shapes;
}

}  // namespace

std::vector<ShapeRef> list_labelled(const Path& folder, const ShapeProtocol& protocol,
                                    const Run& run, MissingFiles missing) {
  ShapeFolder listing =
      list_shapes(folder, protocol.labels.empty() ? Path() : folder / protocol.labels, missing);
  if (!protocol.distractors.empty()) {
    const std::string prefix = whole_path(folder / protocol.distractors / "");
    const auto is_inside = [&](const Path& file) { return whole_path(file).starts_with(prefix); };
    std::erase_if(listing.unlabelled, is_inside);
    std::erase_if(listing.shapes, [&](const ShapeEntry& shape) { return is_inside(shape.path); });
    if (listing.shapes.empty())
      throw input_error("{}: has no labelled shapes outside data.distractors", folder.string());
  }
  return shapes_of(listing, run);
}

std::vector<ShapeRef> list_inputs(std::span<const std::string> inputs, const Run& run) {
  std::vector<std::string> meshes;
  std::ranges::copy_if(inputs, std::back_inserter(meshes), holds_mesh);
  const auto seconds = second_spellings(meshes);
  std::vector<ShapeRef> shapes;
  for (const std::string& input : inputs) {
    if (std::error_code error; std::filesystem::is_directory(input, error)) {
      std::ranges::move(list_folder(input, run), std::back_inserter(shapes));
    } else if (!seconds.contains(input)) {
      shapes.push_back({{input, Path(input).filename(), ""}});
    }
  }
  return shapes;
}

void name_within_common_folder(std::span<ShapeRef> shapes) {
  std::string folder;
  for (ShapeRef& shape : shapes) {
    shape.name = shape.is_file() ? whole_path(shape.path) : shape.path.string();
    if (!shape.is_file()) continue;
    if (folder.empty()) folder = shape.name;
    folder.erase(std::ranges::mismatch(folder, shape.name).in1, folder.end());
    folder.erase(folder.rfind('/') + 1);
  }
  for (ShapeRef& shape : shapes) {
    if (shape.is_file()) shape.name.erase(0, folder.size());
  }
}

}  // namespace taskdict
