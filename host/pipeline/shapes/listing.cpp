#include "pipeline/shapes/listing.hpp"

#include <set>

#include <cctype>
#include <map>
#include "geometry/descriptors/description_file.hpp"
#include "geometry/spectral/spectrum.hpp"
#include "io/dataset/shape_folder.hpp"
#include "io/mesh/mesh_file.hpp"
#include "io/text.hpp"
#include "pipeline/shapes/vectors.hpp"

namespace taskdict {
namespace {

std::string whole_path(const Path& path) {
  return absolute(path).lexically_normal();
}

// Whether `describe` or `perturb` would give this name to what it makes of one of `meshes`, which
// are the folders by each stem, in another folder than its own.
bool is_output_name(const Path& path, const std::multimap<std::string, Path>& meshes) {
  const auto is_elsewhere = [&](const std::string& stem) {
    const auto [first, end] = meshes.equal_range(stem);
    return std::any_of(first, end,
                       [&](const auto& mesh) { return mesh.second != path.parent_path(); });
  };
  const std::string stem = path.stem();
  if (is_description_file(path)) return is_spectrum_entry(path) || is_elsewhere(stem);
  const std::size_t dash = stem.rfind('-');
  if (dash == stem.npos || path.extension() != ".off" ||
      std::isdigit(static_cast<unsigned char>(stem.back())) == 0)
    return false;
  const std::string word = stem.substr(dash + 1, stem.size() - dash - 2);
  return std::ranges::count(transformation_names(), word,
                            &Names<Transformation>::value_type::first) > 0 &&
         is_elsewhere(stem.substr(0, dash));
}

// A folder that holds nothing but what taskdict made from the other shapes is no class, nor part of
// one.
void leave_out_outputs(std::vector<ShapeEntry>& shapes, const Run& run) {
  std::multimap<std::string, Path> meshes;
  for (const ShapeEntry& shape : shapes) {
    if (!is_description_file(shape.path))
      meshes.emplace(shape.path.stem(), shape.path.parent_path());
  }
  std::map<Path, bool> is_output;
  for (const ShapeEntry& shape : shapes)
    is_output.try_emplace(shape.path.parent_path(), true).first->second &=
        is_output_name(shape.path, meshes);
  std::erase_if(shapes,
                [&](const ShapeEntry& shape) { return is_output.at(shape.path.parent_path()); });
  Words folders;
  for (const auto& [folder, is_ours] : is_output) {
    if (is_ours) folders.push_back(folder);
  }
  if (!folders.empty())
    run.warn("left out, as made by taskdict from other shapes: {}", short_list(folders));
}

bool has_label_file(const Path& folder) {
  return std::ranges::any_of(visible_entries(folder), is_label_file);
}

std::vector<ShapeRef> shapes_of(const ShapeFolder& folder, const Run& run) {
  for (const Path& path : folder.unlabelled)
    run.warn("{}: has no label, and is left out", path.string());
  for (const Path& path : folder.empty_classes)
    run.warn("{}: holds no shapes, and is no class", path.string());
  std::vector<ShapeRef> shapes;
  shapes.reserve(folder.shapes.size());
  for (const ShapeEntry& entry : folder.shapes) shapes.push_back({entry});
  return shapes;
}

std::vector<ShapeRef> list_folder(const Path& folder, const Run& run) {
  if (has_label_file(folder)) return shapes_of(list_shapes(folder, {}, MissingFiles::listed), run);
  Words names = ShapeFiles(folder).names();
  std::set<Path> meshes;
  for (const std::string& name : names) {
    if (!is_description_file(name)) meshes.insert(Path(name).replace_extension());
  }
  std::erase_if(names, [&](const std::string& name) {
    if (!is_description_file(name) || !meshes.contains(Path(name).replace_extension()))
      return false;
    run.warn("{}: is left out, since its mesh is there", (folder / name).string());
    return true;
  });
  ShapeFolder listing = {shapes_by_folders(folder, names), {}, {}};
  leave_out_outputs(listing.shapes, run);
  if (listing.shapes.empty())
    throw input_error("{}: holds no meshes or .npz files", folder.string());
  return shapes_of(listing, run);
}

}  // namespace

std::vector<ShapeRef> list_labelled(const Path& folder, const ShapeProtocol& protocol,
                                    const Run& run, MissingFiles missing) {
  if (has_vectors(folder, protocol)) return list_labelled_vectors(folder, protocol, run);
  ShapeFolder listing =
      list_shapes(folder, protocol.labels.empty() ? Path() : folder / protocol.labels, missing);
  if (protocol.labels.empty() && !has_label_file(folder)) leave_out_outputs(listing.shapes, run);
  if (!protocol.distractors.empty()) {
    const std::string prefix = whole_path(folder / protocol.distractors / "");
    const auto is_inside = [&](const Path& file) { return whole_path(file).starts_with(prefix); };
    std::erase_if(listing.unlabelled, is_inside);
    std::erase_if(listing.shapes, [&](const ShapeEntry& shape) { return is_inside(shape.path); });
    if (listing.shapes.empty())
      throw input_error("{}: has no labelled shapes outside data.distractors", folder.string());
  }
  std::vector<ShapeRef> shapes = shapes_of(listing, run);
  settle_labels(shapes, protocol.label_case, folder);
  return shapes;
}

bool has_given_split(std::span<const ShapeRef> shapes, const std::string& source) {
  const auto count = [&](SplitPart part) {
    return std::ranges::count(shapes, part, &ShapeRef::part);
  };
  const Index held_out = count(SplitPart::validation) + count(SplitPart::test);
  if (held_out == 0 || held_out == std::ssize(shapes)) return false;
  if (count(SplitPart::train) > 0 && count(SplitPart::none) > 0) {
    throw input_error(
        "{}: comes with a split, but {} is in no part of it; move it, or set split.random = true "
        "to pass over the split",
        source, std::ranges::find(shapes, SplitPart::none, &ShapeRef::part)->name);
  }
  return true;
}

void settle_labels(std::span<ShapeRef> shapes, LabelCase rule, const std::string& source) {
  Words labels(shapes.size());
  std::ranges::transform(shapes, labels.begin(), &ShapeRef::label);
  labels = with_label_case(std::move(labels), rule, source);
  for (std::size_t i = 0; i < shapes.size(); ++i) shapes[i].label = labels[i];
}

bool has_labels(const Path& folder) {
  const auto is_labelled = [](const ShapeEntry& shape) { return !shape.label.empty(); };
  return has_label_file(folder) ||
         std::ranges::any_of(shapes_by_folders(folder, ShapeFiles(folder).names()), is_labelled);
}

std::vector<ShapeRef> list_inputs(std::span<const std::string> inputs, const Run& run) {
  std::vector<std::string> meshes;
  std::ranges::copy_if(inputs, std::back_inserter(meshes), holds_mesh);
  const auto seconds = second_spellings(meshes);
  std::vector<ShapeRef> shapes;
  for (const std::string& input : inputs) {
    if (std::error_code error; is_directory(as_stored(input), error)) {
      std::ranges::move(list_folder(as_stored(input), run), std::back_inserter(shapes));
    } else if (!seconds.contains(input)) {
      shapes.push_back({{as_stored(input), Path(input).filename(), ""}});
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
