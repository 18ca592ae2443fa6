// MATLAB stores by columns.
#include "io/matlab/matlab_values.hpp"

#include "io/scalar.hpp"
#include "io/text.hpp"

namespace taskdict {
namespace {

ScalarType scalar_type(const matvar_t& variable) {
  const matio_types type = variable.data_type;
  const int size = std::max(1, static_cast<int>(Mat_SizeOf(type)));
  if (type == MAT_T_SINGLE || type == MAT_T_DOUBLE) return {ScalarType::real, size};
  const bool is_signed =
      type == MAT_T_INT8 || type == MAT_T_INT16 || type == MAT_T_INT32 || type == MAT_T_INT64;
  return {is_signed ? ScalarType::signed_integer : ScalarType::unsigned_integer, size};
}

template <class T>
T entry(const void* values, Index position, ScalarType type) {
  return static_cast<T>(load_scalar(static_cast<const char*>(values) + position * type.size, type));
}

template <class T>
bool copy_full(const matvar_t& variable, Matrix<T>& matrix) {
  const ScalarType type = scalar_type(variable);
  if (static_cast<Index>(variable.nbytes) < matrix.size() * type.size) return false;
  for (Index i = 0; i < matrix.rows(); ++i) {
    for (Index j = 0; j < matrix.cols(); ++j) {
      matrix(i, j) = entry<T>(variable.data, j * matrix.rows() + i, type);
    }
  }
  return true;
}

/// Column j has the entries jc[j] … jc[j + 1] − 1, and `ir` gives their rows.
template <class T>
bool copy_sparse(const matvar_t& variable, Matrix<T>& matrix) {
  const auto& sparse = *static_cast<const mat_sparse_t*>(variable.data);
  const ScalarType type = scalar_type(variable);
  if (sparse.njc <= matrix.cols()) return false;
  for (Index j = 0; j < matrix.cols(); ++j) {
    for (Index k = sparse.jc[j]; k < sparse.jc[j + 1]; ++k) {
      if (k >= sparse.nir || k >= sparse.ndata || sparse.ir[k] >= matrix.rows()) return false;
      matrix(sparse.ir[k], j) = entry<T>(sparse.data, k, type);
    }
  }
  return true;
}

/// The array's shape counts characters, however many bytes each has.
std::u32string characters_in(const matvar_t& variable) {
  const ScalarType type{ScalarType::unsigned_integer, std::min(scalar_type(variable).size, 4)};
  std::u32string characters;
  for (Index i = 0; i < static_cast<Index>(variable.nbytes) / type.size; ++i) {
    const auto unit = entry<char32_t>(variable.data, i, type);
    const int marks = variable.data_type == MAT_T_UTF8 ? std::countl_one<unsigned char>(unit) : 0;
    if (marks == 1 && !characters.empty()) {
      characters.back() = characters.back() << 6 | (unit & 0x3F);
    } else {
      characters += marks == 0 ? unit : unit & (0xFF >> marks);
    }
  }
  return characters;
}

}  // namespace

template <class T>
std::optional<Matrix<T>> numbers_in(const matvar_t& variable) {
  Matrix<T> matrix(static_cast<Index>(variable.dims[0]), static_cast<Index>(variable.dims[1]));
  if (matrix.size() == 0) return matrix;
  const auto copy = variable.class_type == MAT_C_SPARSE ? copy_sparse<T> : copy_full<T>;
  if (variable.data == nullptr || !copy(variable, matrix)) return std::nullopt;
  return matrix;
}

std::optional<std::vector<std::string>> text_rows_in(const matvar_t& variable) {
  const std::size_t rows = variable.dims[0];
  if (rows == 0 || variable.dims[1] == 0) return std::vector<std::string>();
  if (variable.data == nullptr) return std::nullopt;
  const std::u32string characters = characters_in(variable);
  if (rows > 1 && characters.size() / rows != variable.dims[1]) return std::nullopt;
  std::vector<std::string> texts;
  for (std::size_t i = 0; i < rows; ++i) {
    std::u32string row;
    for (std::size_t k = i; k < characters.size(); k += rows) row += characters[k];
    texts.emplace_back(trim(encode_utf8(row)));
  }
  return texts;
}

template std::optional<Matrix<float>> numbers_in(const matvar_t&);
template std::optional<Matrix<double>> numbers_in(const matvar_t&);

}  // namespace taskdict
