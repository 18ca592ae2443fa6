// The elastic net: z = argmin ½‖x − Dᵀz‖² + λ₁‖z‖₁ + (λ₂/2)‖z‖², with one atom a row of D.
#pragma once

#include "taskdict/model.hpp"

namespace taskdict::v1 {

struct Penalty {
  double lambda1 = 0.25;
  double lambda2 = 0.005;
  bool nonnegative = false;
};

/// The code of each signal. Entries off its support are exactly 0.
TASKDICT_API Matrix<float> exact_codes(MatrixView<float> signals, MatrixView<float> dictionary,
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

/// A dictionary with the keys under `coding`. Its file is a shape model, as the command `code`
/// takes one. Without a `base`, a config starts from the defaults.
class TASKDICT_API SparseCoder : public Model {
 public:
  /// Learns atoms that reconstruct the signals, by the further keys `seed`, `dictionary.atoms`,
  /// `dictionary.samples` and `dictionary.iterations`.
  static SparseCoder fit(MatrixView<float> signals, const Config& config = {},
                         const Context& context = {});
  static SparseCoder from_dictionary(MatrixView<float> dictionary, const Config& config = {});
  /// From any shape model. Its learnt filters are applied to the signals.
  static SparseCoder load(const std::filesystem::path& file);
  static SparseCoder from_bytes(const std::string& bytes);

  Matrix<float> encode(MatrixView<float> signals, const Context& context = {}) const;

 private:
  using Model::Model;
};

}  // namespace taskdict::v1
