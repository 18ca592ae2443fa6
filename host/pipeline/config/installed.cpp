#include "pipeline/config/installed.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/installation.hpp"
#include "core/key_table.hpp"
#include "core/spelling.hpp"
#include "io/text.hpp"

namespace taskdict {
namespace {

constexpr const char* config_extension = ".toml";

Words config_names(const Path& folder) {
  Words names;
  std::error_code absent;
  for (const Path& file : std::filesystem::recursive_directory_iterator(folder, absent)) {
    if (file.extension() == config_extension)
      names.push_back(file.lexically_relative(folder).replace_extension());
  }
  std::ranges::sort(names);
  return names;
}

Words nearest_names(const Path& name, Words names) {
  constexpr std::size_t most = 3;
  // With dots for slashes, `nearest_word` also compares the last parts alone.
  const auto dotted = [](std::string path) {
    std::ranges::replace(path, '/', '.');
    return path;
  };
  const std::string wanted = dotted(Path(name).replace_extension());
  Words keys(names.size());
  std::ranges::transform(names, keys.begin(), dotted);
  Words nearest;
  while (nearest.size() < most && !keys.empty()) {
    const auto place = std::ranges::find(keys, nearest_word(wanted, keys)) - keys.begin();
    nearest.push_back(names[place]);
    names.erase(names.begin() + place);
    keys.erase(keys.begin() + place);
  }
  return nearest;
}

}  // namespace

Path find_config(const Path& name, const Path& folder) {
  Path file = folder / name;
  std::error_code error;
  const bool is_missing = status(file, error).type() == std::filesystem::file_type::not_found;
  // The data may well be in a folder that is called "shapes".
  if (!is_missing && !is_directory(file, error)) return file;

  const Path installed = installed_configs();
  const Words names = config_names(installed);
  if (std::ranges::count(names, name.string()) > 0) return (installed / name) += config_extension;
  if (!is_missing || names.empty()) return file;  // Reading it gives the reason.
  throw input_error("{}: no such file or installed config; the nearest installed ones are {}",
                    file.string(), comma_list(nearest_names(name, names)));
}

}  // namespace taskdict
