#include "io/array/matrix_source.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "io/array/vecs.hpp"
#include "io/gzip.hpp"
#include "io/text.hpp"

namespace taskdict {
namespace {

/// Such as train-images-idx3-ubyte, train-images.idx3-ubyte or images.idx.
bool is_named_as_idx(const Path& path) {
  const std::string name = lower_case(path.filename().native());
  const std::size_t start = name.rfind("idx");
  if (start == name.npos || name.find('.', start) != name.npos) return false;
  return name.ends_with(".idx") || name.find('-', start) == start + 4;
}

MatrixSource::Format format_of(const Path& path) {
  const std::string extension = extension_of(without_gz(path));
  if (extension == ".npy") return MatrixSource::npy;
  if (extension == ".npz") return MatrixSource::npz;
  if (extension == ".mat") return MatrixSource::matlab;
  if (vecs_type(extension)) return MatrixSource::vecs;
  return is_named_as_idx(without_gz(path)) ? MatrixSource::idx : MatrixSource::text;
}

}  // namespace

MatrixSource::MatrixSource(const std::string& source) : path(source), format(format_of(path)) {
  const std::size_t colon = source.rfind(':');
  std::error_code ignored;
  if (colon == std::string::npos || std::filesystem::exists(path, ignored)) return;
  const Path container = source.substr(0, colon);
  if (format_of(container) == npz || format_of(container) == matlab) {
    path = container;
    variable = source.substr(colon + 1);
    format = format_of(container);
  }
}

std::string MatrixSource::choose(const std::vector<StoredVariable>& variables,
                                 Wanted wanted) const {
  const bool takes_names = wanted == Wanted::numbers_or_names;
  std::vector<std::string> usable;
  std::vector<std::string> outermost;
  std::vector<std::string> others;
  for (const auto& [name, kind, is_field] : variables) {
    const bool fits =
        kind == StoredVariable::numbers || (kind == StoredVariable::names && takes_names);
    if (fits && name == variable) return name;
    (fits ? usable : others).push_back(name);
    if (fits && !is_field) outermost.push_back(name);
  }
  if (variable.empty() && outermost.size() == 1) return outermost[0];
  if (variable.empty() && usable.size() == 1) return usable[0];

  const std::string unusable =
      others.empty() ? ""
                     : fmt::format(". Not a real, two-dimensional matrix{}: {}",
                                   takes_names ? " or a list of names" : "", short_list(others));
  if (usable.empty()) {
    throw input_error("{}: holds no matrix of real numbers{}", path.string(), unusable);
  }
  if (variable.empty()) {
    throw input_error("{0}: holds several matrices: {1}; name one, as in {0}:{2}", path.string(),
                      comma_list(usable), usable[0]);
  }
  throw input_error("{}: has no real matrix named '{}'; it has {}{}", path.string(), variable,
                    comma_list(usable), unusable);
}

}  // namespace taskdict
