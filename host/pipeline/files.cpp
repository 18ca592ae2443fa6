#include "pipeline/files.hpp"

#include <unistd.h>

#include "geometry/descriptors/description_file.hpp"
#include "io/array/matrix_file.hpp"
#include "io/dataset/shape_folder.hpp"
#include "io/mesh/mesh_file.hpp"

namespace taskdict {

void skip_or_refuse(std::span<const SkippedFile> bad, Index total, std::string_view noun,
                    const ReadOptions& options, const Run& run) {
  if (bad.empty()) return;
  if (total == 1) throw InputError(bad.front().error);
  const bool has_good = std::ssize(bad) < total;
  if (has_good && options.skip_bad) {
    for (const SkippedFile& file : bad) run.warn("left out {}", file.error);
    return;
  }
  std::string message = fmt::format("{} of {} {} cannot be used", bad.size(), total, noun);
  if (has_good && !options.skip_flag.empty())
    message += fmt::format(" ({} leaves them out)", options.skip_flag);
  message += ':';
  for (const SkippedFile& file : bad) message += "\n  " + file.error;
  throw InputError(message);
}

void check_output(const Path& file, bool overwrite) {
  namespace fs = std::filesystem;
  std::error_code error;
  if (file.empty()) throw input_error("--out is empty");
  if (fs::is_other(file, error)) return;
  if (fs::is_directory(file, error) || !file.has_filename()) {
    throw input_error("{}: is a folder, and a file's name is needed", file.string());
  }
  if (!overwrite && fs::is_regular_file(file, error) && !fs::is_empty(file, error)) {
    throw input_error("{}: exists; add --overwrite to replace it", file.string());
  }
  Path folder = fs::absolute(file).parent_path();
  while (!fs::exists(folder, error) && folder.has_relative_path()) folder = folder.parent_path();
  if (!fs::is_directory(folder, error) || access(folder.c_str(), W_OK | X_OK) != 0) {
    throw input_error("{}: cannot write: {} is not a writable folder", file.string(),
                      folder.string());
  }
}

void check_apart(const Path& output, const std::string& input) {
  std::error_code error;
  if (!is_regular_file(output, error)) return;
  const bool is_in_shape_folder =
      is_directory(Path(input), error) &&
      !relative(output, input, error).string().starts_with("../") &&
      (is_mesh_file(output) || is_description_file(output) || is_label_file(output));
  if (is_in_shape_folder || equivalent(output, MatrixSource(input).path, error))
    throw input_error("{}: is also an input; choose another --out", output.string());
}

std::string csv_cell(const std::string& text) {
  if (text.find_first_of(",\"\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

}  // namespace taskdict
