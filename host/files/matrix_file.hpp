#pragma once

#include <string>

#include "core/matrix.hpp"

namespace taskdict {

/// Reads `file.npy`, `file.npz:array`, `file.mat:variable`, an IDX file or delimited text, as
/// stored. The part after the colon can be left out when the file holds one matrix. An empty
/// matrix, or an entry that is not finite as a T (float or double), is an error.
template <class T>
Matrix<T> read_matrix(const std::string& source);

}  // namespace taskdict
