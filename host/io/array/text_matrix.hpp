// Matrices as text: tables of numbers, and LIBSVM files.
#pragma once

#include <string_view>

#include "core/bytes.hpp"
#include "io/array/matrix_file.hpp"

namespace taskdict {

/// A table of numbers, from the `text` of a file. Titles above it, and lines that start with #,
/// are left out. So is a first column of row names, as pandas and R write. Every other column is
/// there, with its heading and its fault.
Array<double> decode_text_matrix(std::string text, const Path& path);

// The sparse text format of LIBSVM, LIBLINEAR and SVMlight. T is float or double.

/// By the first lines, since these files have no extension of their own.
bool is_libsvm(std::string_view text);

/// A row and a label for each sample, with as many columns as the largest index needs. Indices
/// count from 1, unless one is 0 or scikit-learn's comment says otherwise. Errors start with
/// `name`.
template <class T>
Array<T> decode_libsvm(std::string_view text, const std::string& name);

}  // namespace taskdict
