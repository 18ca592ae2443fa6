#pragma once

#include <functional>

#include "io/array/matrix_file.hpp"

namespace taskdict {

/// A variable of a MAT file of any version, or `variable.field` of a structure. Numbers are real
/// and two-dimensional: numeric or logical, full or sparse. Names are the cells of a cell array, or
/// the rows of a character array.
template <class T>
Array<T> read_matlab(const MatrixSource& source, Wanted wanted);

/// The matrices that `choose` picks from the names of all the file's real matrices, in its order.
std::vector<Matrix<double>> read_matlab_matrices(
    const Path& path,
    const std::function<std::vector<std::string>(const std::vector<std::string>&)>& choose);

}  // namespace taskdict
