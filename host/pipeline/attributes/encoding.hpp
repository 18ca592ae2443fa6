// From features to their bits and answers. Messages call the model `name`.
#pragma once

#include "io/array/matrix_file.hpp"
#include "learn/attributes/model.hpp"
#include "pipeline/files.hpp"

namespace taskdict {

/// The numbers as stored; but a LIBSVM file's get the last columns that it leaves out as zeros.
/// Warns of rows that were dropped for having only empty cells.
Matrix<float> rows_as_given(Array<float> stored, Index dimension, const std::string& source,
                            const Run& run);

/// The file itself, or a folder's features.npy.
Path feature_file(const Path& source);

Bits encode_rows(const BinaryModel& model, MatrixView<float> features, const Run& run);

/// The codes of the rows of these files or folders, in order.
Bits encode_files(const BinaryModel& model, const std::string& name,
                  std::span<const std::string> sources, const Run& run);

/// Throws InputError unless the model predicts something.
void require_predictor(const BinaryModel& model, const std::string& name);

}  // namespace taskdict
