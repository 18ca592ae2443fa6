#pragma once

#include "cli/commands.hpp"
#include "io/array/matrix_file.hpp"
#include "learn/attributes/model.hpp"

namespace taskdict {

/// The numbers as stored; but a LIBSVM file's get the last columns that it leaves out as zeros.
/// Warns of rows that were dropped for having only empty cells.
Matrix<float> rows_as_given(Array<float> stored, Index dimension, const std::string& source,
                            Console& console);

/// The codes of the rows of these feature files, in order. A folder stands for its features.npy.
Bits encode_files(Backend& backend, const BinaryModel& model, const Arguments& arguments,
                  Console& console);

/// The objective after each pass: as objects, and as a table.
Json passes_json(std::span<const ObjectiveTerms> history);
std::string passes_table(std::span<const ObjectiveTerms> history);

}  // namespace taskdict
