#include "pipeline/layer.hpp"

#include <dlpack/dlpack.h>

#include "backend/cpu/float64.hpp"
#include "backend/host_operands.hpp"
#include "core/error.hpp"

namespace taskdict {
namespace {

/// Views of tensors that go with a dictionary.
template <class T>
class LayerTensors {
 public:
  LayerTensors(const Backend& backend, const DLManagedTensor& given_signals,
               const DLManagedTensor& given_dictionary)
      : gpu_(gpu_of(given_dictionary)),
        dictionary(view(given_dictionary, "dictionary", -1, -1)),
        signals(view(given_signals, "signals", -1, dictionary.cols)) {
    if (given_dictionary.dl_tensor.ndim != 2 || dictionary.size() == 0)
      throw input_error("dictionary must be a matrix with at least one row and one column");
    if ((gpu_ < 0) != shares_host_memory(backend))
      throw input_error("the tensors are not in the memory of the device {}", backend.name());
    if (gpu_ >= 0 && std::is_same_v<T, double>)
      throw input_error("tensors on a GPU must be float32: float64 runs on the CPU");
  }

  /// −1 is any length.
  MatrixSpan<T> view(const DLManagedTensor& managed, const char* name, Index rows,
                     Index cols) const {
    const DLTensor& tensor = managed.dl_tensor;
    if (gpu_of(managed) != gpu_)
      throw input_error("{} is not on the device of the dictionary", name);
    if (tensor.dtype.code != kDLFloat || tensor.dtype.bits != 8 * sizeof(T) ||
        tensor.dtype.lanes != 1)
      throw input_error("{} must be float{}", name, 8 * sizeof(T));
    if (tensor.ndim < 1) throw input_error("{} has no dimension", name);
    MatrixSpan<T> matrix = {
        reinterpret_cast<T*>(static_cast<char*>(tensor.data) + tensor.byte_offset), 1,
        tensor.shape[tensor.ndim - 1]};
    for (int axis = 0; axis + 1 < tensor.ndim; ++axis) matrix.rows *= tensor.shape[axis];
    Index stride = 1;
    for (int axis = tensor.ndim - 1; axis >= 0 && tensor.strides != nullptr; --axis) {
      if (matrix.size() > 0 && tensor.shape[axis] > 1 && tensor.strides[axis] != stride)
        throw input_error("{} must be contiguous, with its last index varying fastest", name);
      stride *= tensor.shape[axis];
    }
    if ((rows >= 0 && matrix.rows != rows) || (cols >= 0 && matrix.cols != cols)) {
      throw input_error("{} has {} row(s) of {}, but must have {} of {}", name, matrix.rows,
                        matrix.cols, rows < 0 ? matrix.rows : rows, cols);
    }
    return matrix;
  }

  MatrixSpan<T> like_codes(const DLManagedTensor& tensor, const char* name) const {
    return view(tensor, name, signals.rows, dictionary.rows);
  }
  MatrixSpan<T> signal_slopes(const DLManagedTensor& tensor) const {
    return view(tensor, "the signals' gradient", signals.rows, signals.cols);
  }
  MatrixSpan<T> gradient(const DLManagedTensor& tensor) const {
    return view(tensor, "the dictionary's gradient", dictionary.rows, dictionary.cols);
  }

 private:
  int gpu_;

 public:
  const MatrixView<T> dictionary;
  const MatrixView<T> signals;
};

bool is_float64(const DLManagedTensor& tensor) {
  return tensor.dl_tensor.dtype.bits == 64;
}

}  // namespace

int gpu_of(const DLManagedTensor& tensor) {
  const auto [type, number] = tensor.dl_tensor.device;
  if (type == kDLCPU || type == kDLCUDAHost) return -1;
  if (type == kDLCUDA && number >= 0) return number;
  throw input_error("a tensor is on a device of DLPack's type {}, which is neither CPU nor CUDA",
                    static_cast<int>(type));
}

void code_tensors(Backend& backend, const DLManagedTensor& signals,
                  const DLManagedTensor& dictionary, const CodingOptions& options,
                  const DLManagedTensor& codes) {
  if (is_float64(dictionary)) {
    const LayerTensors<double> in(backend, signals, dictionary);
    return cpu::code_in_float64(in.signals, in.dictionary, options, in.like_codes(codes, "codes"));
  }
  const LayerTensors<float> in(backend, signals, dictionary);
  backend.code(in.signals, in.dictionary, options, Start::cold, in.like_codes(codes, "codes"));
  backend.synchronise();
}

void back_propagate_tensors(Backend& backend, const DLManagedTensor& signals,
                            const DLManagedTensor& dictionary, double lambda2,
                            const DLManagedTensor& codes, const DLManagedTensor& code_slopes,
                            const DLManagedTensor& signal_slopes, const DLManagedTensor& gradient) {
  constexpr const char* slopes_name = "the codes' gradient";
  if (is_float64(dictionary)) {
    const LayerTensors<double> in(backend, signals, dictionary);
    return cpu::back_propagate_in_float64(
        {in.signals, in.dictionary, lambda2, in.like_codes(codes, "codes")},
        in.like_codes(code_slopes, slopes_name), in.signal_slopes(signal_slopes),
        in.gradient(gradient));
  }
  const LayerTensors<float> in(backend, signals, dictionary);
  backend.prepare(in.dictionary, {.lambda2 = lambda2})
      ->back_propagate(in.signals, in.like_codes(codes, "codes"),
                       in.like_codes(code_slopes, slopes_name), in.gradient(gradient),
                       in.signal_slopes(signal_slopes));
}

}  // namespace taskdict
