#pragma once

#include "core/matrix.hpp"
#include "files/matrix_source.hpp"

namespace taskdict {

/// A real, two-dimensional variable of a MAT file of any version: numeric or logical, full or
/// sparse. T is float or double.
template <class T>
Matrix<T> read_matlab(const MatrixSource& source);

}  // namespace taskdict
