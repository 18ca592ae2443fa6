#include "cli/outputs.hpp"

#include <unistd.h>

#include "core/error.hpp"

namespace taskdict {

void check_output(const Path& file, bool overwrite) {
  namespace fs = std::filesystem;
  std::error_code error;
  if (file.empty()) throw InputError("--out is empty");
  if (fs::is_other(file, error)) return;
  if (fs::is_directory(file, error) || !file.has_filename()) {
    throw InputError("{}: is a folder, and a file's name is needed", file.string());
  }
  if (!overwrite && fs::is_regular_file(file, error) && !fs::is_empty(file, error)) {
    throw InputError("{}: exists; add --overwrite to replace it", file.string());
  }
  Path folder = fs::absolute(file).parent_path();
  while (!fs::exists(folder, error) && folder.has_relative_path()) folder = folder.parent_path();
  if (!fs::is_directory(folder, error) || access(folder.c_str(), W_OK | X_OK) != 0) {
    throw InputError("{}: cannot write: {} is not a writable folder", file.string(),
                     folder.string());
  }
}

std::string csv_cell(const std::string& text) {
  if (text.find_first_of(",\"\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

}  // namespace taskdict
