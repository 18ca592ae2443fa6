#include "cli/commands.hpp"
#include "cli/features/rows.hpp"
#include "cli/outputs.hpp"
#include "core/error.hpp"
#include "io/array/matrix_file.hpp"
#include "io/array/npy.hpp"
#include "learn/dictionary/sparse_coding.hpp"
#include "learn/shapes/filters.hpp"
#include "learn/shapes/keys.hpp"
#include "learn/shapes/model.hpp"
#include "pipeline/config/toml.hpp"

namespace taskdict::commands {

Outcome code(const Arguments& arguments, Console& console) {
  // A model brings its own settings, which the flags may change.
  BagModel model;
  if (is_model_file(arguments.dictionary)) {
    model = to_bag_model(read_model(arguments.dictionary), arguments.dictionary);
  } else {
    model.dictionary = read_matrix<float>(arguments.dictionary);
  }
  const Matrix<float>& dictionary = model.dictionary;
  CodingOptions& options = model.options.coding;
  KeyTable settings;
  bind_keys(settings, options);
  for (const std::string& assignment : arguments.assignments)
    apply_assignment(settings, assignment);

  check_output(arguments.out, arguments.overwrite);
  const Index dimension = model.dimension();
  Matrix<float> signals =
      rows_as_given(read_array<float>(arguments.input), dimension, arguments.input, console);
  // A one-dimensional array is read as a column.
  if (signals.cols() == 1 && signals.rows() == dimension) signals = signals.transposed();
  if (signals.cols() != dimension) {
    throw input_error(
        "{} is {} x {} and {} is {} x {}, but signals and atoms are rows of one length",
        arguments.input, signals.rows(), signals.cols(), arguments.dictionary, dictionary.rows(),
        dimension);
  }
  signals = filtered(signals, model.filters);

  const std::unique_ptr<Backend> backend = console.open(arguments.device);
  const auto [codes, seconds] =
      code_signals(*backend, signals, model.dictionary, model.options.coding);
  const double residual = optimality_residual(signals, dictionary, options, codes);
  if (!std::isfinite(residual)) {
    throw input_error("{}: its codes in {} are too large for float32; scale the signals down",
                      arguments.input, arguments.dictionary);
  }
  if (options.solver != Solver::exact && residual > 100 * options.tolerance) {
    console.warn(
        fmt::format("the codes miss the optimality conditions by up to {:.1e}; raise "
                    "--iterations, or use --solver exact",
                    residual));
  }
  write_bytes(arguments.out, encode_npy(codes));

  const double nonzeros =
      static_cast<double>(codes.size() - std::ranges::count(codes.values(), 0.0F)) / codes.rows();
  return {{{"out", arguments.out},
           {"rows", codes.rows()},
           {"columns", codes.cols()},
           {"mean_nonzeros", nonzeros},
           {"optimality_residual", residual},
           {"device", backend->name()},
           {"solve_seconds", seconds}},
          fmt::format("Wrote {} x {} codes to {}\nmean_nonzeros        {:.2f}\n"
                      "optimality_residual  {:.1e}\nsolve_seconds        {:.4f} on {}\n",
                      codes.rows(), codes.cols(), arguments.out, nonzeros, residual, seconds,
                      backend->name())};
}

}  // namespace taskdict::commands
