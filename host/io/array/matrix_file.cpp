#include "io/array/matrix_file.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/finite.hpp"
#include "io/archive.hpp"
#include "io/array/headings.hpp"
#include "io/array/npy.hpp"
#include "io/array/raw_matrix.hpp"
#include "io/array/sparse_npz.hpp"
#include "io/array/text_matrix.hpp"
#include "io/compression.hpp"
#include "io/matlab/matlab.hpp"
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

template <class T>
Array<T> npy_array(std::string_view bytes, const std::string& name, Wanted wanted) {
  if (wanted == Wanted::numbers_or_names && is_npy_text(bytes)) {
    return {{}, decode_npy_text(bytes, name)};
  }
  return {decode_npy<T>(bytes, name)};
}

template <class T>
Array<T> read_npz(const MatrixSource& source, Wanted wanted) {
  constexpr std::string_view suffix = ".npy";
  const Archive archive = read_archive(source.path);
  if (source.variable.empty() && is_sparse_npz(archive)) {
    const CsrMatrix sparse = decode_sparse_npz(archive, source.path);
    require_fillable(sparse.rows(), sparse.cols, sparse.nonzeros(), source.path);
    Matrix<float> dense(sparse.rows(), sparse.cols);
    sparse.expand(dense.view());
    return {dense.cast<T>()};
  }
  std::vector<StoredVariable> arrays;
  for (const auto& [name, contents] : archive) {
    if (!name.ends_with(suffix)) continue;
    arrays.push_back({name.substr(0, name.size() - suffix.size()),
                      is_npy_text(contents) ? StoredVariable::names : StoredVariable::numbers});
  }
  const std::string array = source.choose(arrays, wanted);
  return npy_array<T>(archive.at(array + ".npy"), source.path.string() + ":" + array, wanted);
}

void keep_features(Array<double>& table) {
  TableNotes& notes = table.notes;
  const std::vector<Index> kept = feature_columns(notes.headings, table.numbers.cols());
  std::vector<std::string> headings;
  for (const Index j : kept) {
    if (!notes.faults[j].empty()) throw InputError(notes.faults[j]);
    if (!notes.headings.empty()) headings.push_back(notes.headings[j]);
  }
  notes.headings = std::move(headings);
  notes.faults.clear();
  if (std::ssize(kept) < table.numbers.cols())
    table.numbers = table.numbers.transposed().select_rows(kept).transposed();
}

template <class T>
Array<T> read_stored(const MatrixSource& source, Wanted wanted) {
  const Path& path = source.path;
  switch (source.format) {
    case MatrixSource::npy:
      return npy_array<T>(read_unpacked(path), path, wanted);
    case MatrixSource::npz:
      return read_npz<T>(source, wanted);
    case MatrixSource::matlab:
      return read_matlab<T>(source, wanted);
    case MatrixSource::idx:
      return {decode_idx<T>(read_unpacked(path), path)};
    case MatrixSource::vecs:
      return {
          decode_vecs<T>(read_unpacked(path), *vecs_type(extension_of(without_gz(path))), path)};
    case MatrixSource::text:
      break;
  }
  std::string text = read_text(path);
  if (is_libsvm(text)) return decode_libsvm<T>(text, path);
  Array<double> table = decode_text_matrix(std::move(text), path);
  if (wanted != Wanted::every_column) keep_features(table);
  return {table.numbers.cast<T>(), std::move(table.labels), std::move(table.notes)};
}

}  // namespace

MatrixSource::MatrixSource(const std::string& source)
    : path(as_stored(source)), format(format_of(path)) {
  const std::size_t colon = source.rfind(':');
  std::error_code ignored;
  if (colon == std::string::npos || std::filesystem::exists(path, ignored)) return;
  const Path container = as_stored(source.substr(0, colon));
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

template <class T>
Array<T> read_array(const std::string& source, Wanted wanted) {
  Array<T> array = read_stored<T>(MatrixSource(source), wanted);
  const Matrix<T>& matrix = array.numbers;
  if (matrix.size() == 0 && (wanted != Wanted::numbers_or_names || array.labels.empty())) {
    throw input_error("{}: the matrix is empty: {} x {}", source, matrix.rows(), matrix.cols());
  }
  if (wanted != Wanted::every_column) require_finite_entries<T>(matrix.view(), source);
  return array;
}

template <class T>
Matrix<T> read_matrix(const std::string& source) {
  return read_array<T>(source).numbers;
}

template Array<float> read_array(const std::string&, Wanted);
template Array<double> read_array(const std::string&, Wanted);
template Matrix<float> read_matrix(const std::string&);
template Matrix<double> read_matrix(const std::string&);

}  // namespace taskdict
