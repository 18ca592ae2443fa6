#include "cli/outputs.hpp"

#include <unistd.h>

#include "core/error.hpp"
#include "geometry/descriptors/description_file.hpp"
#include "io/array/matrix_file.hpp"
#include "io/dataset/shape_folder.hpp"
#include "io/mesh/mesh_file.hpp"

namespace taskdict {
namespace {

bool is_in_shape_folder(const Path& file, const Path& folder) {
  std::error_code error;
  return is_directory(folder, error) &&
         !relative(file, folder, error).string().starts_with("../") &&
         (is_mesh_file(file) || is_description_file(file) || is_label_file(file));
}

}  // namespace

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
  std::error_code absent;
  if (is_regular_file(output, absent) && equivalent(output, MatrixSource(input).path, absent))
    throw input_error("{}: is also an input; choose another --out", output.string());
}

void check_apart_from_inputs(const Arguments& arguments) {
  std::vector<std::string> inputs = {arguments.config, arguments.data,   arguments.model,
                                     arguments.input,  arguments.labels, arguments.dictionary};
  inputs.insert(inputs.end(), arguments.inputs.begin(), arguments.inputs.end());
  for (const std::string& input : inputs)
    check_apart(arguments.out, is_in_shape_folder(arguments.out, input) ? arguments.out : input);
}

std::string csv_cell(const std::string& text) {
  if (text.find_first_of(",\"\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

}  // namespace taskdict
