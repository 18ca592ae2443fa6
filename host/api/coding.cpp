#include "taskdict/coding.hpp"

#include "api/arguments.hpp"
#include "backend/cpu/float64.hpp"
#include "pipeline/coding.hpp"

namespace taskdict::v1 {
namespace {

double checked_weight(double weight, const char* name) {
  if (!(weight >= 0 && weight <= 1e30))
    throw input_error("{} must be from 0 to 1e30, not {}", name, weight);
  return weight;
}

CodingOptions options_of(const Penalty& penalty) {
  return {checked_weight(penalty.lambda1, "lambda1"), checked_weight(penalty.lambda2, "lambda2"),
          penalty.nonnegative};
}

Matrix<float> codes_of(const SparseModel& model, MatrixView<float> signals,
                       const Context& context) {
  return with_run(context, [&](const Run& run) {
    return code_rows(model, checked(signals, "signals", model.dimension()), "signals", run).codes;
  });
}

template <class Work>
void in_float64(const Context& context, const Work& work) {
  if (context.device == Device::cuda)
    throw input_error("device cuda needs float32: float64 runs on the CPU");
  with_run(context, Device::cpu, [&](const Run& /*run*/) { work(); });
}

// A sparse coder is stored as a shape model.
BagModel coder_model(Matrix<float> dictionary, const JobConfig& job) {
  BagModel model;
  model.options = job.shapes;
  model.from_descriptor_files = true;
  model.dictionary = std::move(dictionary);
  return model;
}

}  // namespace

Matrix<float> exact_codes(MatrixView<float> signals, MatrixView<float> dictionary,
                          const Penalty& penalty, const Context& context) {
  return codes_of({checked_rows(dictionary, "dictionary"), options_of(penalty)}, signals, context);
}

Matrix<double> exact_codes(MatrixView<double> signals, MatrixView<double> dictionary,
                           const Penalty& penalty, const Context& context) {
  checked_rows(dictionary, "dictionary");
  checked(signals, "signals", dictionary.cols);
  Matrix<double> codes(signals.rows, dictionary.rows);
  in_float64(context,
             [&] { cpu::code_in_float64(signals, dictionary, options_of(penalty), codes.view()); });
  require_no_overflow<double>(codes, "the codes");
  return codes;
}

Gradients code_gradients(MatrixView<double> signals, MatrixView<double> dictionary,
                         MatrixView<double> codes, MatrixView<double> gradient, double lambda2,
                         const Context& context) {
  checked_rows(dictionary, "dictionary");
  const cpu::CodedDoubles forward = {checked(signals, "signals", dictionary.cols), dictionary,
                                     checked_weight(lambda2, "lambda2"),
                                     checked(codes, "codes", dictionary.rows)};
  if (codes.rows != signals.rows || gradient.rows != signals.rows) {
    throw input_error(
        "signals, codes and gradient have {}, {} and {} rows, but must have equally many",
        signals.rows, codes.rows, gradient.rows);
  }
  checked(gradient, "gradient", dictionary.rows);
  Gradients result = {{signals.rows, signals.cols}, {dictionary.rows, dictionary.cols}};
  in_float64(context, [&] {
    cpu::back_propagate_in_float64(forward, gradient, result.signals.view(),
                                   result.dictionary.view());
  });
  require_no_overflow<double>(result.signals, "the gradients");
  require_no_overflow<double>(result.dictionary, "the gradients");
  return result;
}

SparseCoder SparseCoder::fit(MatrixView<float> signals, const Config& config,
                             const Context& context) {
  const JobConfig job = resolved_for_coder(config);
  const DictionaryOptions& learning = job.shapes.dictionary;
  Matrix<float> dictionary = with_run(context, [&](const Run& run) {
    return learn_sparse_dictionary(checked_rows(signals, "signals"), job.shapes.coding,
                                   learning.atoms, learning.samples, learning.iterations,
                                   Random(job.seed), run);
  });
  return SparseCoder(State{coder_model(std::move(dictionary), job)});
}

SparseCoder SparseCoder::from_dictionary(MatrixView<float> dictionary, const Config& config) {
  checked_rows(dictionary, "dictionary");
  Config sized = config;
  sized.settings.try_emplace("dictionary.atoms", dictionary.rows);
  const JobConfig job = resolved_for_coder(sized);
  if (const Index atoms = job.shapes.dictionary.atoms; atoms != dictionary.rows) {
    throw input_error("dictionary.atoms is {}, but the dictionary has {} rows", atoms,
                      dictionary.rows);
  }
  return SparseCoder(State{coder_model(Matrix<float>(dictionary), job)});
}

SparseCoder SparseCoder::load(const std::filesystem::path& file) {
  return SparseCoder(State::from_file(file, Task::shapes));
}

SparseCoder SparseCoder::from_bytes(const std::string& bytes) {
  return SparseCoder(State::from_bytes(bytes, Task::shapes));
}

Matrix<float> SparseCoder::encode(MatrixView<float> signals, const Context& context) const {
  const BagModel& model = state().shapes();
  return codes_of({model.dictionary, model.options.coding, model.filters}, signals, context);
}

}  // namespace taskdict::v1
