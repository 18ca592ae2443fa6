#pragma once

#include <string>

#include "io/array/array.hpp"

namespace taskdict {

/// Reads `file.npy`, `file.npz:array`, `file.mat:variable`, an IDX, .fvecs or LIBSVM file, or
/// delimited text, as stored, gzipped or not. The part after the colon can be left out when the
/// file holds one matrix. An empty matrix, or an entry that is not finite as a T (float or double),
/// is an error.
template <class T>
Matrix<T> read_matrix(const std::string& source);

/// The same, with the labels of a LIBSVM file.
template <class T>
Array<T> read_array(const std::string& source, Wanted wanted = Wanted::numbers);

}  // namespace taskdict
