// Sparse codes of any signals.
#pragma once

#include "core/run.hpp"
#include "learn/dictionary/sparse_coding.hpp"

namespace taskdict {

struct SparseModel {
  MatrixView<float> dictionary;  ///< v × q
  CodingOptions options;
  Matrix<float> filters = {};  ///< Of a shape model, which are applied to each signal; or empty.

  /// The entries of the signals that it takes.
  Index dimension() const { return filters.size() > 0 ? filters.rows() : dictionary.cols; }
};

/// The signals of a file, as rows of the model's dimension. Messages call the model `name`.
Matrix<float> read_signals(const std::string& source, const SparseModel& model,
                           const std::string& name, const Run& run);

/// Throws InputError, which starts with `source`, if a code overflows. Warns if an iterative solver
/// stopped short. Unless it is null, `residual` gets the worst miss of the optimality conditions.
CodedSignals code_rows(const SparseModel& model, MatrixView<float> signals,
                       const std::string& source, const Run& run, double* residual = nullptr);

}  // namespace taskdict
