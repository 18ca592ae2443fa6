#include "pipeline/coding.hpp"

#include "core/finite.hpp"
#include "io/array/matrix_file.hpp"
#include "learn/shapes/filters.hpp"
#include "pipeline/attributes/encoding.hpp"

namespace taskdict {

Matrix<float> read_signals(const std::string& source, const SparseModel& model,
                           const std::string& name, const Run& run) {
  OpenMatrix signals(source);
  // A one-dimensional array is read as a column. No other matrix is turned.
  if (const Index dimension = model.dimension();
      !signals.notes().first_index && signals.notes().headings.empty() &&
      signals.cols() != dimension && (signals.cols() != 1 || signals.rows() != dimension)) {
    throw input_error(
        "{} is {} x {} and {} is {} x {}, but signals and atoms are rows of one length", source,
        signals.rows(), signals.cols(), name, model.dictionary.rows, dimension);
  }
  conform_features(signals, {model.dimension()}, name, run);
  return signals.take(0, signals.rows());
}

CodedSignals code_rows(const SparseModel& model, MatrixView<float> signals,
                       const std::string& source, const Run& run, double* residual) {
  const auto& [dictionary, options, filters] = model;
  if (signals.rows == 0) return {{0, dictionary.rows}};
  Matrix<float> changed;
  if (filters.size() > 0) signals = changed = filtered(signals, filters);
  CodedSignals coded = code_signals(run.backend, signals, dictionary, options);
  require_no_overflow<float>(coded.codes, source + ": its codes");

  const bool is_exact = options.solver == Solver::exact;
  if (is_exact && residual == nullptr) return coded;
  const double miss = optimality_residual(signals, dictionary, options, coded.codes);
  if (residual != nullptr) *residual = miss;
  if (!is_exact && miss > 100 * options.tolerance) {
    run.warn(
        "the codes miss the optimality conditions by up to {:.1e}; raise coding.iterations, or use "
        "the exact solver",
        miss);
  }
  return coded;
}

}  // namespace taskdict
