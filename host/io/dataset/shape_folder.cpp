#include "io/dataset/shape_folder.hpp"

#include <algorithm>
#include <set>

#include "core/error.hpp"
#include "io/dataset/label_table.hpp"
#include "io/mesh/mesh_file.hpp"
#include "io/text.hpp"

namespace taskdict {
namespace {

namespace fs = std::filesystem;

std::string with_lower_extension(const Path& path) {
  return composed(Path(path).replace_extension(extension_of(path)).native());
}

// Those that `run` wrote for its report.
bool holds_report_meshes(const Path& folder) {
  std::error_code error;
  return folder.filename() == "meshes" && is_directory(folder.parent_path() / "trials", error) &&
         exists(folder.parent_path() / "config.toml", error);
}

/// Empty when the folder has none.
Path find_label_file(const Path& folder) {
  std::vector<std::string> cla_files;
  for (const Path& entry : visible_entries(folder)) {
    if (!is_label_file(entry)) continue;
    if (extension_of(entry) != ".cla") return entry;
    cla_files.push_back(entry.filename());
  }
  if (cla_files.size() > 1) {
    throw input_error("{}: has several .cla files: {}; name one as the label file", folder.string(),
                      comma_list(cla_files));
  }
  return cla_files.empty() ? Path() : folder / cla_files[0];
}

/// Spells each source as its own entry does, and leads a copy of a copy back to the first mesh.
void trace_sources(std::vector<ShapeEntry>& shapes, const ShapeFiles& files, const Path& path) {
  std::map<std::string, const ShapeEntry*> by_name;
  for (const ShapeEntry& shape : shapes) by_name[shape.name] = &shape;
  for (ShapeEntry& shape : shapes) {
    std::string& source = shape.provenance.source;
    if (source.empty()) continue;
    std::vector<std::string> found = files.find(source);
    if (found.empty()) {
      // The mesh may have moved to another folder since it was copied.
      found = files.find(Path(source).stem());
      std::erase_if(found, [&](const std::string& name) {
        return !by_name.contains(name) || by_name.at(name)->label != shape.label;
      });
    }
    if (found.size() == 1) source = found[0];
    if (source == shape.name) source.clear();
  }
  for (ShapeEntry& shape : shapes) {
    std::string& source = shape.provenance.source;
    std::set<std::string> passed = {shape.name};
    while (by_name.contains(source) && !by_name.at(source)->provenance.source.empty()) {
      if (!passed.insert(source).second) {
        throw input_error("{}: the sources of {} lead in a circle", path.string(), shape.name);
      }
      source = by_name.at(source)->provenance.source;
    }
  }
}

/// Sets each shape's part from a folder such as `test` in its path, and returns each one's top
/// folder that is no such part; empty if it has none. A class may be called "train", so that name
/// counts only beside one that is held out, or alone at the top.
std::vector<std::string> read_split_folders(std::span<ShapeEntry> shapes) {
  std::vector<std::vector<std::string>> folders;
  std::vector<std::set<SplitPart>> parts_at;  // By depth.
  for (const ShapeEntry& shape : shapes) {
    const Path parent = Path(shape.name).parent_path();
    const std::vector<std::string>& own = folders.emplace_back(parent.begin(), parent.end());
    parts_at.resize(std::max(parts_at.size(), own.size()));
    for (std::size_t depth = 0; depth < own.size(); ++depth)
      parts_at[depth].insert(split_part(own[depth]));
  }
  const auto is_split = [&](std::size_t depth) {
    const std::set<SplitPart>& parts = parts_at[depth];
    const bool holds_out = parts.contains(SplitPart::test) || parts.contains(SplitPart::validation);
    if (depth > 0) return holds_out;
    return !parts.contains(SplitPart::none) || (holds_out && parts.contains(SplitPart::train));
  };
  std::vector<std::string> tops(shapes.size());
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    for (std::size_t depth = 0; depth < folders[i].size(); ++depth) {
      const bool may_be_part = is_split(depth) && shapes[i].part == SplitPart::none;
      if (const SplitPart part = split_part(folders[i][depth]);
          may_be_part && part != SplitPart::none) {
        shapes[i].part = part;
      } else if (tops[i].empty()) {
        tops[i] = composed(folders[i][depth]);
      }
    }
  }
  return tops;
}

ShapeFolder list_from_label_file(const Path& folder, const ShapeFiles& files, const Path& path,
                                 MissingFiles missing) {
  const auto entries = extension_of(path) == ".cla" ? read_cla(path) : read_file_labels(path);
  if (entries.empty()) throw input_error("{}: lists no shapes", path.string());

  ShapeFolder listing;
  std::set<std::string> labelled;
  std::map<std::string, std::vector<std::string>> names_by_fault;
  for (const auto& [name, label, provenance, part] : entries) {
    const std::vector<std::string> found = files.find(name);
    if (found.empty()) {
      names_by_fault["missing"].push_back(name);
      listing.shapes.push_back({folder / name, name, label, provenance, part});
    } else if (found.size() > 1) {
      names_by_fault["ambiguous"].push_back(fmt::format("{} ({})", name, comma_list(found)));
    } else if (!labelled.insert(found[0]).second) {
      names_by_fault["listed more than once"].push_back(found[0]);
    } else {
      listing.shapes.push_back({folder / found[0], found[0], label, provenance, part});
    }
  }
  if (missing == MissingFiles::listed && !labelled.empty() && names_by_fault.size() == 1) {
    names_by_fault.erase("missing");
  }
  std::string faults;
  for (const auto& [fault, names] : names_by_fault) {
    faults += fmt::format("\n  {} {}: {}", names.size(), fault, comma_list(names));
  }
  if (!faults.empty()) {
    throw input_error("{}: does not match the shapes in {}:{}", path.string(), folder.string(),
                      faults);
  }
  trace_sources(listing.shapes, files, path);
  if (listing.shapes.front().part == SplitPart::none) read_split_folders(listing.shapes);
  for (const std::string& name : files.names()) {
    if (!labelled.contains(name)) listing.unlabelled.push_back(folder / name);
  }
  return listing;
}

/// A mesh beside its own descriptors would be counted twice.
void refuse_described_meshes(const Path& folder, const std::vector<std::string>& names) {
  std::vector<std::string> repeated;
  for (const std::string& name : names) {
    const std::string descriptors = Path(name).replace_extension(".npz");
    if (name != descriptors && std::ranges::binary_search(names, descriptors)) {
      repeated.push_back(name);
    }
  }
  if (!repeated.empty()) {
    throw input_error("{}: these meshes are also there as .npz files; keep one kind: {}",
                      folder.string(), comma_list(repeated));
  }
}

/// Empty unless all shapes lie side by side and are named NUMBER.TRANSFORMATION.STRENGTH, as those
/// of SHREC'10 are. There "null" stands for no transformation.
std::vector<ShapeEntry> list_by_names(const Path& folder, const std::vector<std::string>& names) {
  std::vector<ShapeEntry> shapes;
  for (const std::string& name : names) {
    const std::string stem = Path(name).stem();
    const std::size_t first = stem.find('.');
    const std::size_t last = stem.rfind('.');
    if (first == last || Path(name).parent_path() != Path(names[0]).parent_path()) return {};
    const std::string label = stem.substr(0, first);
    const std::string transformation = stem.substr(first + 1, last - first - 1);
    const auto strength = parse_integer<int>(stem.substr(last + 1));
    if (!parse_integer<int>(label) || !strength || *strength < 0) return {};
    shapes.push_back({folder / name, name, label});
    if (transformation != "null") shapes.back().provenance = {"", transformation, *strength};
  }
  refuse_described_meshes(folder, names);
  return shapes;
}

ShapeFolder list_class_folders(const Path& folder, const ShapeFiles& files) {
  ShapeFolder listing;
  std::set<std::string> classes;
  for (ShapeEntry& shape : shapes_by_folders(folder, files.names())) {
    classes.insert(*Path(shape.name).begin());
    if (shape.label.empty()) {
      listing.unlabelled.push_back(shape.path);
    } else {
      listing.shapes.push_back(std::move(shape));
    }
  }
  if (listing.shapes.empty()) {
    const auto is_nested = [](const std::string& name) { return name.find('/') != name.npos; };
    throw input_error("{}: {}", folder.string(),
                      files.names().empty()
                          ? "holds no shapes (meshes, point clouds or .npz files of descriptors)"
                      : std::ranges::any_of(files.names(), is_nested)
                          ? "its folders are splits, not classes; add labels.csv (file,label), or "
                            "a folder for each class inside them"
                          : "the shapes have no labels; add labels.csv (file,label), a .cla file, "
                            "or a folder for each class");
  }
  refuse_described_meshes(folder, files.names());
  for (const Path& entry : visible_entries(folder)) {
    std::error_code broken_link;
    if (std::filesystem::is_directory(entry, broken_link) && !classes.contains(entry.filename())) {
      listing.empty_classes.push_back(entry);
    }
  }
  return listing;
}

}  // namespace

std::optional<int> number_in_stem(std::string_view stem) {
  if (!stem.empty() && stem[0] > '9') stem.remove_prefix(1);
  return parse_integer<int>(stem);
}

std::vector<ShapeEntry> shapes_by_folders(const Path& folder,
                                          const std::vector<std::string>& names) {
  std::vector<ShapeEntry> shapes(names.size());
  std::ranges::transform(names, shapes.begin(), [&](const std::string& name) {
    return ShapeEntry{folder / name, name, ""};
  });
  const std::vector<std::string> tops = read_split_folders(shapes);
  for (std::size_t i = 0; i < shapes.size(); ++i) shapes[i].label = tops[i];
  return shapes;
}

bool is_shape_file(const Path& path) {
  return is_mesh_file(path) || extension_of(path) == ".npz";
}

std::map<std::string, std::string> second_spellings(const std::vector<std::string>& paths) {
  std::map<Path, std::string> firsts;
  std::map<std::string, std::string> seconds;
  for (const char* extension : {".mat", ".vert", ".tri"}) {
    for (const std::string& path : paths) {
      if (extension_of(path) != extension) continue;
      const Path shape = Path(path).replace_extension().lexically_normal();
      const std::string& first = firsts.try_emplace(shape, path).first->second;
      if (extension_of(first) != extension) seconds[path] = first;
    }
  }
  return seconds;
}

std::vector<Path> visible_entries(const Path& folder) {
  std::vector<Path> entries;
  std::error_code error;
  for (const auto& entry : fs::directory_iterator(folder, error)) {
    const std::string name = entry.path().filename();
    // Zip files made on a Mac unpack with a folder of metadata.
    if (!name.starts_with('.') && name != "__MACOSX") entries.push_back(entry.path());
  }
  if (error) throw input_error("{}: cannot list the folder: {}", folder.string(), error.message());
  std::ranges::sort(entries);
  return entries;
}

ShapeFiles::ShapeFiles(const Path& folder) : folder_(folder) {
  search({}, {});
  std::ranges::sort(names_);
  const std::map<std::string, std::string> seconds = second_spellings(names_);
  for (const auto& [second, first] : seconds) by_spelling_[with_lower_extension(second)] = first;
  std::erase_if(names_, [&](const std::string& name) { return seconds.contains(name); });
  for (const std::string& name : names_) {
    const Path path = composed(name);
    by_spelling_[with_lower_extension(path)] = name;
    by_folded_path_[case_folded(name)].push_back(name);
    const std::string stem = path.stem();
    by_stem_[stem].push_back(name);
    if (path.has_parent_path()) by_stem_[path.parent_path() / stem].push_back(name);
    if (const auto number = number_in_stem(stem)) by_number_[*number].push_back(name);
  }
}

void ShapeFiles::search(const Path& below, std::vector<Path> ancestors) {
  const Path here = below.empty() ? folder_ : folder_ / below;
  const std::vector<Path> entries = visible_entries(here);
  const Path target = fs::canonical(here);
  if (std::ranges::count(ancestors, target) > 0) {
    throw input_error("{}: this link leads back to a folder that holds it", here.string());
  }
  ancestors.push_back(target);
  for (const Path& entry : entries) {
    std::error_code broken_link;  // It is listed, and reported when it is read.
    if (fs::is_directory(entry, broken_link)) {
      if (!holds_report_meshes(entry)) search(below / entry.filename(), ancestors);
    } else if (holds_mesh(entry) || extension_of(entry) == ".npz") {
      names_.push_back(below / entry.filename());
    }
  }
}

std::vector<std::string> ShapeFiles::find(std::string name) const {
  std::ranges::replace(name, '\\', '/');
  const Path path = Path(composed(name)).lexically_normal();
  if (is_shape_file(path)) {
    if (std::ranges::binary_search(names_, path.string())) return {path.string()};
    const auto spelt = by_spelling_.find(with_lower_extension(path));
    if (spelt != by_spelling_.end()) return {spelt->second};
    const Path descriptors = Path(path).replace_extension(".npz");
    for (const Path& candidate : {path, descriptors, descriptors.filename()}) {
      std::error_code absent;
      if (by_spelling_.contains(candidate)) return {by_spelling_.at(candidate)};
      if (fs::is_regular_file(folder_ / candidate, absent)) return {candidate.string()};
    }
    const auto folded = by_folded_path_.find(case_folded(path.native()));
    return folded == by_folded_path_.end() ? std::vector<std::string>() : folded->second;
  }
  if (by_stem_.contains(path)) return by_stem_.at(path);
  const auto number = parse_integer<int>(name);
  if (number && by_number_.contains(*number)) return by_number_.at(*number);
  return {};
}

bool is_label_file(const Path& path) {
  return lower_case(path.filename().native()) == "labels.csv" || extension_of(path) == ".cla";
}

ShapeFolder list_shapes(const Path& folder, const Path& label_file, MissingFiles missing) {
  const ShapeFiles files(folder);
  const Path labels = label_file.empty() ? find_label_file(folder) : label_file;
  if (!labels.empty()) return list_from_label_file(folder, files, labels, missing);
  ShapeFolder named;
  named.shapes = list_by_names(folder, files.names());
  return named.shapes.empty() ? list_class_folders(folder, files) : named;
}

}  // namespace taskdict
