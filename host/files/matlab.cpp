#include "files/matlab.hpp"

#include <matio.h>

#include <memory>
#include <mutex>

#include "core/error.hpp"
#include "files/matlab_check.hpp"
#include "files/scalar.hpp"

namespace taskdict {
namespace {

using MatFile = std::unique_ptr<mat_t, int (*)(mat_t*)>;
using Variable = std::unique_ptr<matvar_t, void (*)(matvar_t*)>;

constexpr double max_sparse_entries = 0x1p31;

// matio and HDF5 keep global state, and report most failures only to a log.
std::mutex matio_mutex;
bool matio_failed = false;

void note_failure(int level, char* /*message*/) {
  if (level <= (MATIO_LOG_LEVEL_CRITICAL)) matio_failed = true;
}

bool is_real_matrix(const matvar_t& variable) {
  return variable.name != nullptr && variable.rank == 2 && variable.isComplex == 0 &&
         variable.class_type >= MAT_C_SPARSE && variable.class_type <= MAT_C_UINT64;
}

std::vector<std::string> list_matrices(mat_t* file) {
  std::vector<std::string> names;
  while (const Variable variable{Mat_VarReadNextInfo(file), Mat_VarFree}) {
    // MATLAB keeps the data of objects in a variable with no name.
    if (is_real_matrix(*variable) && *variable->name != '\0') names.emplace_back(variable->name);
  }
  return names;
}

void require_plausible_size(const matvar_t& variable, double capacity, const Path& path) {
  const double entries =
      static_cast<double>(variable.dims[0]) * static_cast<double>(variable.dims[1]);
  const bool sparse = variable.class_type == MAT_C_SPARSE;
  if (entries > (sparse ? max_sparse_entries : capacity)) {
    throw InputError("{}:{}: {} x {} entries are more than {}", path.string(), variable.name,
                     variable.dims[0], variable.dims[1],
                     sparse ? "the limit of 2^31 for a sparse matrix" : "the file can hold");
  }
}

ScalarType scalar_type(const matvar_t& variable) {
  const matio_types type = variable.data_type;
  const auto size = static_cast<int>(Mat_SizeOf(type));
  if (type == MAT_T_SINGLE || type == MAT_T_DOUBLE) return {ScalarType::real, size};
  const bool is_signed =
      type == MAT_T_INT8 || type == MAT_T_INT16 || type == MAT_T_INT32 || type == MAT_T_INT64;
  return {is_signed ? ScalarType::signed_integer : ScalarType::unsigned_integer, size};
}

template <class T>
T entry(const void* values, Index position, ScalarType type) {
  return static_cast<T>(load_scalar(static_cast<const char*>(values) + position * type.size, type));
}

/// MATLAB stores by columns.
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

}  // namespace

template <class T>
Matrix<T> read_matlab(const MatrixSource& source) {
  const Path& path = source.path;
  const double capacity = check_mat_file(path);
  const std::scoped_lock lock(matio_mutex);
  Mat_LogInitFunc("taskdict", note_failure);
  matio_failed = false;
  const MatFile file(Mat_Open(path.c_str(), MAT_ACC_RDONLY), Mat_Close);
  if (!file) {
    throw InputError("{}: not a MAT file, or a damaged one; in Octave, save with -v7",
                     path.string());
  }

  // A failure while listing may concern another variable, such as an object that matio cannot read.
  const std::vector<std::string> matrices = list_matrices(file.get());
  if (matrices.empty() && matio_failed) fail_as_damaged_mat_file(path);
  const std::string name = source.choose(matrices);
  const Variable variable(Mat_VarReadInfo(file.get(), name.c_str()), Mat_VarFree);
  if (!variable || !is_real_matrix(*variable)) fail_as_damaged_mat_file(path);
  require_plausible_size(*variable, capacity, path);

  const auto rows = static_cast<Index>(variable->dims[0]);
  const auto cols = static_cast<Index>(variable->dims[1]);
  if (rows == 0 || cols == 0) return {rows, cols};
  matio_failed = false;
  if (Mat_VarReadDataAll(file.get(), variable.get()) != 0 || matio_failed ||
      variable->data == nullptr) {
    fail_as_damaged_mat_file(path);
  }
  Matrix<T> matrix(rows, cols);
  const auto copy = variable->class_type == MAT_C_SPARSE ? copy_sparse<T> : copy_full<T>;
  if (!copy(*variable, matrix)) fail_as_damaged_mat_file(path);
  return matrix;
}

template Matrix<float> read_matlab(const MatrixSource&);
template Matrix<double> read_matlab(const MatrixSource&);

}  // namespace taskdict
