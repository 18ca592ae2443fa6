#include "io/dataset/shape_files.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "io/mesh/mesh_file.hpp"
#include "io/text.hpp"

namespace taskdict {
namespace {

namespace fs = std::filesystem;

std::optional<int> number_in(std::string_view stem) {
  if (!stem.empty() && stem[0] > '9') stem.remove_prefix(1);
  return parse_integer<int>(stem);
}

std::string with_lower_extension(const Path& path) {
  return Path(path).replace_extension(extension_of(path));
}

// Those that `run` wrote for its report.
bool holds_report_meshes(const Path& folder) {
  std::error_code error;
  return folder.filename() == "meshes" && is_directory(folder.parent_path() / "trials", error) &&
         exists(folder.parent_path() / "config.toml", error);
}

}  // namespace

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
    const Path path = name;
    by_spelling_[with_lower_extension(path)] = name;
    const std::string stem = path.stem();
    by_stem_[stem].push_back(name);
    if (path.has_parent_path()) by_stem_[path.parent_path() / stem].push_back(name);
    if (const auto number = number_in(stem)) by_number_[*number].push_back(name);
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
  const Path path = Path(name).lexically_normal();
  if (is_shape_file(path)) {
    if (std::ranges::binary_search(names_, path.string())) return {path.string()};
    const auto spelt = by_spelling_.find(with_lower_extension(path));
    if (spelt != by_spelling_.end()) return {spelt->second};
    const Path descriptors = Path(path).replace_extension(".npz");
    for (const Path& candidate : {path, descriptors, descriptors.filename()}) {
      std::error_code absent;
      if (fs::is_regular_file(folder_ / candidate, absent)) return {candidate.string()};
    }
    return {};
  }
  if (by_stem_.contains(path)) return by_stem_.at(path);
  const auto number = parse_integer<int>(name);
  if (number && by_number_.contains(*number)) return by_number_.at(*number);
  return {};
}

}  // namespace taskdict
