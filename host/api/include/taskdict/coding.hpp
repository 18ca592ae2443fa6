// The elastic net: z = argmin ½‖x − Dᵀz‖² + λ₁‖z‖₁ + (λ₂/2)‖z‖², with one atom a row of D.
#pragma once

#include "contract/csr_matrix.hpp"
#include "taskdict/model.hpp"

struct DLManagedTensor;

namespace taskdict::v1 {

struct Penalty {
  double lambda1 = 0.25;
  double lambda2 = 0.005;
  bool nonnegative = false;
};

/// The code of each signal. Entries off its support are exactly 0.
TASKDICT_API Matrix<float> exact_codes(MatrixView<float> signals, MatrixView<float> dictionary,
                                       const Penalty& penalty = {}, const Context& context = {});
/// The same without the zeros, which are never stored.
TASKDICT_API CsrMatrix exact_sparse_codes(MatrixView<float> signals, MatrixView<float> dictionary,
                                          const Penalty& penalty = {}, const Context& context = {});
/// In float64, which is slower and runs only on the CPU.
TASKDICT_API Matrix<double> exact_codes(MatrixView<double> signals, MatrixView<double> dictionary,
                                        const Penalty& penalty = {}, const Context& context = {});

struct Gradients {
  Matrix<double> signals;
  Matrix<double> dictionary;
};

/// Turns the `gradient` of a loss in the exact `codes` into its gradients in what they were
/// computed from. `lambda2` is that of their penalty. It runs on the CPU.
TASKDICT_API Gradients code_gradients(MatrixView<double> signals, MatrixView<double> dictionary,
                                      MatrixView<double> codes, MatrixView<double> gradient,
                                      double lambda2, const Context& context = {});

/// A DLPack tensor, which a call only borrows. Those of a call are contiguous and finite, have any
/// leading dimensions, and are all on one device: float32, or on the CPU also float64.
using Tensor = const DLManagedTensor*;

/// `exact_codes` where the tensors lie, whatever `context.device` says, and with no copy. A GPU
/// must be this thread's current one, and its work is queued on the cudaStream_t `stream`; 0 is the
/// legacy default stream. Returns false, having done nothing, if that GPU cannot be used.
TASKDICT_API bool layer_forward(Tensor signals, Tensor dictionary, const Penalty& penalty,
                                Tensor codes, std::uintptr_t stream = 0,
                                const Context& context = {});
/// Likewise `code_gradients`, which fills the last two tensors.
TASKDICT_API bool layer_backward(Tensor signals, Tensor dictionary, double lambda2, Tensor codes,
                                 Tensor gradient, Tensor in_signals, Tensor in_dictionary,
                                 std::uintptr_t stream = 0, const Context& context = {});

/// A dictionary with the keys under `coding`. The command `code` takes its file. The first call
/// prepares it on the device, with its Gram matrix and its workspace, and it stays so for later
/// calls, until the last copy of the coder is gone.
class TASKDICT_API SparseCoder : public Model {
 public:
  /// Learns atoms that reconstruct the signals. With the base "dictionary", or another config of
  /// that task, it learns as `taskdict train` does. Otherwise it takes the further keys `seed`,
  /// `dictionary.atoms`, `dictionary.samples` and `dictionary.iterations` of a shape config, or
  /// without a base their defaults, and its file is a shape model.
  static SparseCoder fit(MatrixView<float> signals, const Config& config = {},
                         const Context& context = {});
  static SparseCoder from_dictionary(MatrixView<float> dictionary, const Config& config = {});
  /// From a dictionary model or any shape model, whose learnt filters are applied to the signals.
  static SparseCoder load(const std::filesystem::path& file);
  static SparseCoder from_bytes(const std::string& bytes);

  Matrix<float> encode(MatrixView<float> signals, const Context& context = {}) const;
  CsrMatrix encode_sparse(MatrixView<float> signals, const Context& context = {}) const;

 private:
  using Model::Model;
};

}  // namespace taskdict::v1
