// MAT files, through matio.
#pragma once

#include <matio.h>

#include <map>

#include "core/bytes.hpp"
#include "io/array/matrix_file.hpp"
#include "taskdict/matrix.hpp"

namespace taskdict {

/// What a MAT file can justly need.
struct MatBounds {
  double file_bytes = 0;
  double unpacked_bytes = 0;  ///< At most.

  /// For the descriptions of its variables, which in cells and structures may be millions.
  double memory() const { return 0x1p28 + 64 * file_bytes + 4 * unpacked_bytes; }
  double seconds() const { return 5 + file_bytes / 1e5 + unpacked_bytes / 1e7; }
};

[[noreturn]] void fail_as_damaged_mat_file(const Path& path);

/// The variables of a MAT file. Only for isolated work: it limits the process's memory, and leaves
/// all that it opens to the process's end.
class MatlabFile {
 public:
  /// Errors name `path`, of which `file` may be an unpacked copy.
  MatlabFile(const Path& file, Path path, MatBounds bounds);

  const std::vector<StoredVariable>& variables() const { return variables_; }
  bool is_matrix(const std::string& name) const;

  template <class T>
  Matrix<T> matrix(const std::string& name);
  std::vector<std::string> names(const std::string& name);

 private:
  void list(matvar_t& variable, const std::string& name, bool is_field);
  const matvar_t& load(const std::string& name);

  Path path_;
  MatBounds bounds_;
  mat_t* file_ = nullptr;
  std::vector<StoredVariable> variables_;
  std::map<std::string, matvar_t*> by_name_;
};

}  // namespace taskdict
