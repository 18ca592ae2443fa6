#include "io/array/matrix_file.hpp"

#include <cmath>

#include "core/error.hpp"
#include "core/finite.hpp"
#include "io/archive.hpp"
#include "io/array/idx.hpp"
#include "io/array/libsvm.hpp"
#include "io/array/matrix_source.hpp"
#include "io/array/npy.hpp"
#include "io/array/text_matrix.hpp"
#include "io/array/vecs.hpp"
#include "io/gzip.hpp"
#include "io/matlab/matlab.hpp"
#include "io/text.hpp"

namespace taskdict {
namespace {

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
  std::vector<StoredVariable> arrays;
  for (const auto& [name, contents] : archive) {
    if (!name.ends_with(suffix)) continue;
    arrays.push_back({name.substr(0, name.size() - suffix.size()),
                      is_npy_text(contents) ? StoredVariable::names : StoredVariable::numbers});
  }
  const std::string array = source.choose(arrays, wanted);
  return npy_array<T>(archive.at(array + ".npy"), source.path.string() + ":" + array, wanted);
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
  return {table.numbers.cast<T>(), {}, std::move(table.hollow_lines)};
}

}  // namespace

template <class T>
Array<T> read_array(const std::string& source, Wanted wanted) {
  Array<T> array = read_stored<T>(MatrixSource(source), wanted);
  const Matrix<T>& matrix = array.numbers;
  if (matrix.size() == 0 && (wanted == Wanted::numbers || array.labels.empty())) {
    throw input_error("{}: the matrix is empty: {} x {}", source, matrix.rows(), matrix.cols());
  }
  require_finite_entries<T>(matrix.view(), source);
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
