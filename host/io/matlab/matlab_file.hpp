// The variables of a MAT file, through matio. Only for isolated work: it limits the process's
// memory, and leaves all that it opens to the process's end.
#pragma once

#include <matio.h>

#include <map>

#include "io/array/matrix_source.hpp"
#include "io/matlab/matlab_check.hpp"
#include "taskdict/matrix.hpp"

namespace taskdict {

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
