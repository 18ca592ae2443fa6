#include "io/matlab/matlab_file.hpp"

#include <utf8.h>

#include "core/error.hpp"
#include "io/compression.hpp"
#include "io/matlab/isolation.hpp"
#include "io/scanner.hpp"
#include "io/text.hpp"

namespace taskdict {
namespace {

// From a variable that matio has loaded, by columns, to our types. There is no result if the
// variable's parts do not fit together.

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
std::optional<std::u32string> characters_in(const matvar_t& variable) {
  const std::string_view bytes(static_cast<const char*>(variable.data), variable.nbytes);
  if (variable.data_type != MAT_T_UTF8) {
    return load_code_units(bytes,
                           {ScalarType::unsigned_integer, std::min(scalar_type(variable).size, 4)});
  }
  if (!utf8::is_valid(bytes)) return std::nullopt;
  return utf8::utf8to32(bytes);
}

/// Of a real matrix, full or sparse.
template <class T>
std::optional<Matrix<T>> numbers_in(const matvar_t& variable) {
  Matrix<T> matrix(static_cast<Index>(variable.dims[0]), static_cast<Index>(variable.dims[1]));
  if (matrix.size() == 0) return matrix;
  const auto copy = variable.class_type == MAT_C_SPARSE ? copy_sparse<T> : copy_full<T>;
  if (variable.data == nullptr || !copy(variable, matrix)) return std::nullopt;
  return matrix;
}

/// The rows of a character array, trimmed.
std::optional<std::vector<std::string>> text_rows_in(const matvar_t& variable) {
  const std::size_t rows = variable.dims[0];
  if (rows == 0 || variable.dims[1] == 0) return std::vector<std::string>();
  if (variable.data == nullptr) return std::nullopt;
  const std::optional<std::u32string> characters = characters_in(variable);
  if (!characters || (rows > 1 && characters->size() / rows != variable.dims[1]))
    return std::nullopt;
  std::vector<std::string> texts;
  for (std::size_t i = 0; i < rows; ++i) {
    std::u32string row;
    for (std::size_t k = i; k < characters->size(); k += rows) row += (*characters)[k];
    const std::optional<std::string> text = encode_utf8(row);
    if (!text) return std::nullopt;
    texts.emplace_back(trim(*text));
  }
  return texts;
}

// matio reports most failures only to a log.
bool matio_failed = false;

void note_failure(int level, const char* /*message*/) {
  if (level <= (MATIO_LOG_LEVEL_CRITICAL)) matio_failed = true;
}

bool is_flat(const matvar_t& variable) {
  return variable.rank == 2 && variable.dims != nullptr;
}

double entries_of(const matvar_t& variable) {
  return static_cast<double>(variable.dims[0]) * static_cast<double>(variable.dims[1]);
}

StoredVariable::Kind kind_of(const matvar_t& variable) {
  const matio_classes kind = variable.class_type;
  if (!is_flat(variable) || variable.isComplex != 0) return StoredVariable::other;
  if (kind >= MAT_C_SPARSE && kind <= MAT_C_UINT64) return StoredVariable::numbers;
  const bool is_list = kind == MAT_C_CELL && std::min(variable.dims[0], variable.dims[1]) == 1;
  return is_list || kind == MAT_C_CHAR ? StoredVariable::names : StoredVariable::other;
}

/// A cell's one row of text or one number; nothing if it holds anything else.
std::optional<std::string> name_in(const matvar_t* cell) {
  if (cell == nullptr || !is_flat(*cell)) return std::nullopt;
  if (entries_of(*cell) == 0) return "";
  if (cell->class_type == MAT_C_CHAR && cell->dims[0] == 1) {
    if (const auto rows = text_rows_in(*cell)) return rows->front();
  }
  if (kind_of(*cell) == StoredVariable::numbers && entries_of(*cell) == 1) {
    if (const auto number = numbers_in<double>(*cell)) return fmt::format("{}", (*number)(0, 0));
  }
  return std::nullopt;
}

}  // namespace

MatlabFile::MatlabFile(const Path& file, Path path, MatBounds bounds)
    : path_(std::move(path)), bounds_(bounds) {
  allow_memory(bounds.memory());
  // The message is const in later versions of matio.
  Mat_LogInitFunc("taskdict", [](int level, auto* message) { note_failure(level, message); });
  file_ = Mat_Open(file.c_str(), MAT_ACC_RDONLY);
  if (file_ == nullptr) {
    throw input_error("{}: not a MAT file, or a damaged one; in Octave, save with -v7",
                      path_.string());
  }
  while (matvar_t* variable = Mat_VarReadNextInfo(file_)) {
    // MATLAB keeps the data of objects in a variable with no name.
    if (variable->name != nullptr && *variable->name != '\0') {
      list(*variable, variable->name, false);
    }
  }
  // A failure may concern another variable, such as an object that matio cannot read.
  if (variables_.empty() && matio_failed) fail_as_damaged_mat_file(path_);
}

void MatlabFile::list(matvar_t& variable, const std::string& name, bool is_field) {
  if (variable.class_type != MAT_C_STRUCT || !is_flat(variable) || entries_of(variable) != 1) {
    if (by_name_.emplace(name, &variable).second) {
      variables_.push_back({name, kind_of(variable), is_field});
    }
    return;
  }
  for (unsigned i = 0; i < Mat_VarGetNumberOfFields(&variable); ++i) {
    if (matvar_t* field = Mat_VarGetStructFieldByIndex(&variable, i, 0)) {
      list(*field, fmt::format("{}.{}", name, Mat_VarGetStructFieldnames(&variable)[i]), true);
    }
  }
}

bool MatlabFile::is_matrix(const std::string& name) const {
  return kind_of(*by_name_.at(name)) == StoredVariable::numbers;
}

const matvar_t& MatlabFile::load(const std::string& name) {
  constexpr double bytes_an_entry = 3 * sizeof(double);  // matio's, the matrix's and the answer's
  matvar_t& variable = *by_name_.at(name);
  const std::string source = fmt::format("{}:{}", path_.string(), name);
  const double entries = entries_of(variable);
  if (entries == 0) return variable;
  const bool is_sparse = variable.class_type == MAT_C_SPARSE;
  if (!is_sparse) {
    // Version 5 stores whole numbers in the least type that holds them.
    const bool is_exact = is_matrix(name) && Mat_GetVersion(file_) == MAT_FT_MAT73;
    const auto size = static_cast<double>(is_exact ? Mat_SizeOfClass(variable.class_type) : 1);
    if (entries * size > bounds_.unpacked_bytes) {
      throw input_error("{}: {} x {} entries are more than the file can hold within the limits",
                        source, variable.dims[0], variable.dims[1]);
    }
    allow_memory(bounds_.memory() + bytes_an_entry * entries);
  }
  matio_failed = false;
  if (Mat_VarReadDataAll(file_, &variable) != 0 || matio_failed || variable.data == nullptr) {
    fail_as_damaged_mat_file(path_);
  }
  // Version 4 shows only now that a sparse matrix is complex.
  if (variable.isComplex != 0)
    throw input_error("{}: holds complex numbers; save their real parts or magnitudes", source);
  if (is_sparse) {
    require_fillable(variable.dims[0], variable.dims[1],
                     static_cast<const mat_sparse_t*>(variable.data)->ndata, source);
    allow_memory(bounds_.memory() + bytes_an_entry * entries);
  }
  return variable;
}

template <class T>
Matrix<T> MatlabFile::matrix(const std::string& name) {
  std::optional<Matrix<T>> numbers = numbers_in<T>(load(name));
  if (!numbers) fail_as_damaged_mat_file(path_);
  return std::move(*numbers);
}

std::vector<std::string> MatlabFile::names(const std::string& name) {
  const matvar_t& variable = load(name);
  if (variable.class_type == MAT_C_CHAR) {
    auto rows = text_rows_in(variable);
    if (!rows) fail_as_damaged_mat_file(path_);
    return std::move(*rows);
  }
  std::vector<std::string> names;
  for (std::size_t i = 0; i < variable.dims[0] * variable.dims[1]; ++i) {
    auto text = name_in(static_cast<matvar_t* const*>(variable.data)[i]);
    if (!text) {
      throw input_error("{}:{}: cell {} is not one name or one number", path_.string(), name,
                        i + 1);
    }
    names.push_back(std::move(*text));
  }
  return names;
}

template Matrix<float> MatlabFile::matrix(const std::string&);
template Matrix<double> MatlabFile::matrix(const std::string&);

}  // namespace taskdict
