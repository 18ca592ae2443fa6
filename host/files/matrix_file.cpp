#include "files/matrix_file.hpp"

#include <cmath>

#include "core/error.hpp"
#include "files/archive.hpp"
#include "files/gzip.hpp"
#include "files/idx.hpp"
#include "files/matlab.hpp"
#include "files/matrix_source.hpp"
#include "files/npy.hpp"
#include "files/text_matrix.hpp"

namespace taskdict {
namespace {

template <class T>
Matrix<T> read_npz(const MatrixSource& source) {
  constexpr std::string_view suffix = ".npy";
  const Archive archive = read_archive(source.path);
  std::vector<std::string> arrays;
  for (const auto& [name, contents] : archive) {
    if (name.ends_with(suffix)) arrays.push_back(name.substr(0, name.size() - suffix.size()));
  }
  const std::string array = source.choose(arrays);
  return decode_npy<T>(archive.at(array + ".npy"), source.path.string() + ":" + array);
}

template <class T>
Matrix<T> read_stored(const MatrixSource& source) {
  const Path& path = source.path;
  if (source.format == MatrixSource::npy) return decode_npy<T>(read_unpacked(path), path);
  if (source.format == MatrixSource::idx) return decode_idx<T>(read_unpacked(path), path);
  if (source.format == MatrixSource::text) return read_text_matrix(path).cast<T>();
  if (without_gz(path) != path) {
    throw InputError("{}: .npz and .mat files are not read gzipped; unpack it", path.string());
  }
  return source.format == MatrixSource::npz ? read_npz<T>(source) : read_matlab<T>(source);
}

}  // namespace

template <class T>
Matrix<T> read_matrix(const std::string& source) {
  Matrix<T> matrix = read_stored<T>(MatrixSource(source));
  if (matrix.size() == 0) {
    throw InputError("{}: the matrix is empty: {} x {}", source, matrix.rows(), matrix.cols());
  }
  for (Index i = 0; i < matrix.size(); ++i) {
    const T value = matrix.data()[i];
    if (std::isfinite(value)) continue;
    throw InputError("{}: row {}, column {} (counting from 1) is {}", source, i / matrix.cols() + 1,
                     i % matrix.cols() + 1,
                     std::isnan(value)
                         ? "NaN"
                         : fmt::format("infinite, or too large for {} bits", 8 * sizeof(T)));
  }
  return matrix;
}

template Matrix<float> read_matrix(const std::string&);
template Matrix<double> read_matrix(const std::string&);

}  // namespace taskdict
