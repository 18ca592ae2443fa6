#include "taskdict/coding.hpp"

#include "api/arguments.hpp"
#include "backend/cpu/float64.hpp"
#include "pipeline/dictionary.hpp"
#include "pipeline/layer.hpp"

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

// `method` is that of ModelCoder for dense codes, or for sparse ones.
template <class Method>
auto codes_of(KeptCoder& kept, const SparseModel& model, Method method, MatrixView<float> signals,
              const Context& context) {
  checked(signals, "signals", model.dimension());
  return kept.with(model, context, [&](ModelCoder& coder, const Run& run) {
    return (coder.*method)(signals, "signals", run);
  });
}

SparseModel sparse_model_of(const auto& model) {
  if (const auto* plain = std::get_if<DictionaryModel>(&model))
    return {plain->dictionary, plain->options.coding};
  const auto& shapes = std::get<BagModel>(model);
  return {shapes.dictionary, shapes.options.coding, shapes.filters};
}

template <class Work>
void in_float64(const Context& context, const Work& work) {
  if (context.device == Device::cuda)
    throw input_error("device cuda needs float32: float64 runs on the CPU");
  with_run(context, Device::cpu, [&](const Run& /*run*/) { work(); });
}

bool on_device_of(std::initializer_list<Tensor> tensors, std::uintptr_t stream,
                  const Context& context, const std::function<void(Backend&)>& work) {
  if (std::ranges::count(tensors, nullptr) > 0) throw input_error("a tensor is null");
  const int gpu = gpu_of(**tensors.begin());
  return with_call(context, [&](Call& call) {
    const std::shared_ptr<Backend> backend =
        gpu < 0 ? call.open(Device::cpu) : call.open_on(gpu, stream);
    if (gpu >= 0 && shares_host_memory(*backend)) return false;
    work(*backend);
    return true;
  });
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
  KeptCoder once;
  return codes_of(once, {checked_rows(dictionary, "dictionary"), options_of(penalty)},
                  &ModelCoder::dense_codes, signals, context);
}

CsrMatrix exact_sparse_codes(MatrixView<float> signals, MatrixView<float> dictionary,
                             const Penalty& penalty, const Context& context) {
  KeptCoder once;
  return codes_of(once, {checked_rows(dictionary, "dictionary"), options_of(penalty)},
                  &ModelCoder::sparse_codes, signals, context);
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

bool layer_forward(Tensor signals, Tensor dictionary, const Penalty& penalty, Tensor codes,
                   std::uintptr_t stream, const Context& context) {
  const CodingOptions options = options_of(penalty);
  return on_device_of({dictionary, signals, codes}, stream, context, [&](Backend& backend) {
    code_tensors(backend, *signals, *dictionary, options, *codes);
  });
}

bool layer_backward(Tensor signals, Tensor dictionary, double lambda2, Tensor codes,
                    Tensor gradient, Tensor in_signals, Tensor in_dictionary, std::uintptr_t stream,
                    const Context& context) {
  checked_weight(lambda2, "lambda2");
  return on_device_of({dictionary, signals, codes, gradient, in_signals, in_dictionary}, stream,
                      context, [&](Backend& backend) {
                        back_propagate_tensors(backend, *signals, *dictionary, lambda2, *codes,
                                               *gradient, *in_signals, *in_dictionary);
                      });
}

SparseCoder SparseCoder::fit(MatrixView<float> signals, const Config& config,
                             const Context& context) {
  const JobConfig job = resolved_for_coder(config);
  if (job.task == Task::dictionary) {
    return SparseCoder(State{with_run(context, [&](const Run& run) {
      return fit_dictionary(rows_of(checked_rows(signals, "signals")), "signals", job, run).model;
    })});
  }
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
  // A shape model has no room for so many atoms.
  if (sized.base.empty() && dictionary.rows > most_shape_atoms) sized.base = "dictionary";
  sized.settings.try_emplace("dictionary.atoms", dictionary.rows);
  const JobConfig job = resolved_for_coder(sized);
  const bool is_plain = job.task == Task::dictionary;
  if (const Index atoms = is_plain ? job.dictionary.atoms : job.shapes.dictionary.atoms;
      atoms != dictionary.rows) {
    throw input_error("dictionary.atoms is {}, but the dictionary has {} rows", atoms,
                      dictionary.rows);
  }
  if (is_plain)
    return SparseCoder(State{DictionaryModel{job.dictionary, Matrix<float>(dictionary)}});
  return SparseCoder(State{coder_model(Matrix<float>(dictionary), job)});
}

SparseCoder SparseCoder::load(const std::filesystem::path& file) {
  return SparseCoder(State::from_file(file, Task::dictionary));
}

SparseCoder SparseCoder::from_bytes(const std::string& bytes) {
  return SparseCoder(State::from_bytes(bytes, Task::dictionary));
}

Matrix<float> SparseCoder::encode(MatrixView<float> signals, const Context& context) const {
  return codes_of(*state().kept, sparse_model_of(state().model), &ModelCoder::dense_codes, signals,
                  context);
}

CsrMatrix SparseCoder::encode_sparse(MatrixView<float> signals, const Context& context) const {
  return codes_of(*state().kept, sparse_model_of(state().model), &ModelCoder::sparse_codes, signals,
                  context);
}

}  // namespace taskdict::v1
