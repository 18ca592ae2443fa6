#include "pipeline/files.hpp"

#include <unistd.h>

#include <sys/stat.h>
#include <map>
#include "geometry/descriptors/description_file.hpp"
#include "io/array/matrix_file.hpp"
#include "io/dataset/feature_set.hpp"
#include "io/dataset/shape_folder.hpp"
#include "io/file_lock.hpp"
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

namespace {

template <class Bytes>
void write_as_allowed(const Path& file, const Bytes& bytes, bool overwrite) {
  if (!overwrite && create_bytes(file, bytes)) return;
  // An empty file may be replaced, by one command.
  std::optional<FileLock> lock;
  if (!overwrite) lock.emplace(file);
  check_output(file, overwrite);
  write_bytes(file, bytes);
}

}  // namespace

void write_output(const Path& file, std::string_view bytes, bool overwrite) {
  write_as_allowed(file, bytes, overwrite);
}

void write_output(const Path& file, const Spool& bytes, bool overwrite) {
  write_as_allowed(file, bytes, overwrite);
}

void check_apart(std::span<const Path> outputs, std::span<const Path> inputs) {
  using Identity = std::pair<dev_t, ino_t>;
  const auto identity = [](const Path& path) {
    struct stat file = {};
    return stat(path.c_str(), &file) == 0 && S_ISREG(file.st_mode)
               ? Identity(file.st_dev, file.st_ino)
               : Identity();
  };
  std::map<Identity, Path> existing;
  for (const Path& output : outputs) existing.emplace(identity(output), output);
  existing.erase(Identity());
  if (existing.empty()) return;
  const auto refuse = [](const Path& output) {
    throw input_error("{}: is also an input; choose another --out", output.string());
  };
  for (const Path& input : inputs) {
    std::vector<Path> files = {MatrixSource(input).path};
    if (is_mesh_file(input))
      files = {input, Path(input).replace_extension(".vert"),
               Path(input).replace_extension(".tri")};
    if (std::error_code absent; is_directory(input, absent)) {
      files = {input / FeatureFiles().features, input / FeatureFiles().labels};
      for (const auto& [same, output] : existing) {
        if ((is_shape_file(output) || is_label_file(output)) && is_within(output, input))
          refuse(output);
      }
    }
    for (const Path& file : files) {
      if (const auto found = existing.find(identity(file)); found != existing.end())
        refuse(found->second);
    }
  }
}

bool is_within(const Path& path, const Path& folder) {
  std::error_code error;
  const Path below = relative(path, folder, error);
  return !folder.empty() && !below.empty() && *below.begin() != "..";
}

std::string csv_cell(const std::string& text) {
  if (text.find_first_of(",\"\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

}  // namespace taskdict
