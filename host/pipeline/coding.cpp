#include "pipeline/coding.hpp"
#include "core/finite.hpp"
#include "core/stopwatch.hpp"
#include "io/array/array_writers.hpp"
#include "io/text.hpp"
#include "learn/dictionary/model.hpp"
#include "learn/shapes/filters.hpp"
#include "learn/shapes/model.hpp"
#include "pipeline/attributes/encoding.hpp"
#include "pipeline/row_names.hpp"

namespace taskdict {
namespace {

OpenMatrix open_signals(const std::string& source, const SparseModel& model,
                        const std::string& name, const Run& run) {
  if (model.classifier != nullptr)
    return open_features(source, model.classifier->schema, name, run);
  OpenMatrix signals(feature_file(source));
  // A one-dimensional array is read as a column. No other matrix is turned.
  if (const Index dimension = model.dimension();
      !signals.notes().first_index && signals.notes().headings.empty() &&
      signals.cols() != dimension && (signals.cols() != 1 || signals.rows() != dimension)) {
    throw input_error(
        "{} is {} x {} and {} is {} x {}, but signals and atoms are rows of one length", source,
        signals.rows(), signals.cols(), name, model.dictionary.rows, dimension);
  }
  FeatureSchema schema = model.schema;
  schema.dimension = model.dimension();
  conform_features(signals, schema, name, run);
  return signals;
}

ConstView to_signals(const SparseModel& model, ConstView signals, Matrix<float>& storage) {
  if (model.classifier != nullptr) return storage = model.classifier->signals(signals);
  if (model.filters.size() == 0 || signals.rows == 0)
    return {signals.data, signals.rows, model.dictionary.cols};
  return storage = filtered(signals, Matrix<float>(model.filters));
}

void require_finite_codes(std::span<const float> values, const std::string& source) {
  require_no_overflow<float>({values.data(), 1, std::ssize(values)}, source + ": its codes");
}

void warn_if_unfinished(const CodingOptions& options, double residual, const Run& run) {
  if (options.solver == Solver::exact && residual > std::max(1e-3, options.lambda / 100)) {
    run.warn(
        "float32 codes miss the optimality conditions by up to {:.1e}; centre and scale the "
        "signals",
        residual);
  }
  if (options.solver == Solver::exact || residual <= 100 * options.tolerance) return;
  run.warn(
      "the codes miss the optimality conditions by up to {:.1e}; raise coding.iterations, or use "
      "the exact solver",
      residual);
}

class CodeWriter {
 public:
  CodeWriter(const Path& file, Index atoms) {
    if (extension_of(file) == ".npz") {
      sparse_.emplace(file, atoms);
    } else {
      dense_.emplace(file, atoms);
      rows_ = {block_count(1 << 19, atoms), atoms};
    }
  }

  void append(const CsrMatrix& codes) {
    if (sparse_) return sparse_->append(codes);
    for (Index first = 0; first < codes.rows(); first += rows_.rows()) {
      const View some = rows_.view().slice(0, std::min(rows_.rows(), codes.rows() - first));
      expand_rows(codes, first, some);
      dense_->append(some);
    }
  }

  const Spool& finish() { return sparse_ ? sparse_->finish() : dense_->finish(); }

 private:
  std::optional<SparseWriter> sparse_;
  std::optional<DenseWriter<float>> dense_;
  Matrix<float> rows_;  // Few enough to stay in the cache.
};

}  // namespace

DictionaryFile::DictionaryFile(const std::string& source) {
  if (!is_model_file(source)) {
    OpenMatrix atoms(source);
    if (!atoms.notes().headings.empty())
      schema = choose_features(atoms, {}, {.kept = "", .may_shift = false}, no_monitor());
    dictionary = atoms.take(0, atoms.rows(), {});
  } else if (const StoredModel stored = read_model(source); stored.task == Task::dictionary) {
    DictionaryModel plain = to_dictionary_model(stored, source);
    dictionary = std::move(plain.dictionary);
    options = plain.options.coding;
    schema = std::move(plain.schema);
  } else if (stored.task == Task::classifier) {
    classifier = to_classifier_model(stored, source);
    dictionary = classifier->dictionary;
    options = classifier->options.coding;
  } else {
    BagModel shapes = to_bag_model(stored, source);
    dictionary = std::move(shapes.dictionary);
    options = shapes.options.coding;
    filters = std::move(shapes.filters);
  }
}

Matrix<float> ModelCoder::dense_codes(ConstView signals, const std::string& source,
                                      const Run& run) {
  if (model_.options.solver != Solver::exact) return expanded(sparse_codes(signals, source, run));
  Matrix<float> storage;
  Matrix<float> codes = coder_.dense_codes(to_signals(model_, signals, storage));
  require_finite_codes(codes.values(), source);
  return codes;
}

CsrMatrix ModelCoder::sparse_codes(ConstView signals, const std::string& source, const Run& run) {
  Matrix<float> storage;
  signals = to_signals(model_, signals, storage);
  CsrMatrix codes = coder_.sparse_codes(signals);
  require_finite_codes(codes.values, source);
  if (const CodingOptions& options = model_.options; options.solver != Solver::exact)
    warn_if_unfinished(options,
                       OptimalityCheck(model_.dictionary, options).residual(signals, codes), run);
  return codes;
}

CodingSummary code_files(const SparseModel& model, const std::string& name,
                         std::span<const std::string> sources, const Output& output,
                         const Run& run) {
  check_output(output.path, output.overwrite);
  std::vector<OpenMatrix> inputs;
  for (const std::string& source : sources)
    inputs.push_back(open_signals(source, model, name, run));
  // An exact code seldom has more entries than its signal.
  const Index entries =
      model.dimension() +
      (model.options.solver == Solver::exact ? model.dimension() : model.dictionary.rows);
  const Index block = std::min<Index>(block_count(1 << 23, entries), 1 << 16);
  Index blocks = 0;
  for (const OpenMatrix& input : inputs) blocks += block_count(input.rows(), block);
  run.monitor.begin("coding", blocks);

  CodeWriter writer(output.path, model.dictionary.rows);
  const OptimalityCheck check(model.dictionary, model.options);
  const Stopwatch preparing;
  HostCoder coder(run.backend, model.dictionary, model.options);
  CodingSummary summary = {.solve_seconds = preparing.seconds()};
  const std::vector<double> origin =
      model.classifier != nullptr ? model.classifier->schema.origin : std::vector<double>();
  Matrix<float> storage;
  Words names;
  for (const OpenMatrix& input : inputs) {
    if (const auto& columns = input.notes().row_names; !columns.empty())
      names.insert(names.end(), columns.back().begin(), columns.back().end());
    for (Index first = 0; first < input.rows(); first += block) {
      const ConstView rows =
          input.view(first, std::min(block, input.rows() - first), origin, storage);
      const ConstView signals = to_signals(model, rows, storage);
      const Stopwatch solving;
      const CsrMatrix codes = coder.sparse_codes(signals);
      summary.solve_seconds += solving.seconds();
      writer.append(codes);
      summary.residual = std::max(summary.residual, check.residual(signals, codes));
      if (!std::isfinite(summary.residual)) require_finite_codes(codes.values, input.source());
      summary.rows += codes.rows();
      summary.nonzeros += codes.nonzeros();
      input.release_pages();
      run.monitor.advance("");
    }
  }
  warn_if_unfinished(model.options, summary.residual, run);
  if (std::ssize(names) != summary.rows) names.clear();
  write_named_rows(output, writer.finish(), {names});
  return summary;
}

}  // namespace taskdict
