// The elastic net: the code z of a signal x minimises ½‖x − Dᵀz‖² + λ‖z‖₁ + (λ₂/2)‖z‖². Signals are
// N × q, the dictionary D is v × q, and codes are N × v.
#pragma once

#include "backend/host_operands.hpp"
#include "core/random.hpp"
#include "core/run.hpp"

namespace taskdict {

/// A device holds about this many entries of signals and codes at a time, however many there are.
constexpr Index usual_block_entries = 1 << 24;

/// A dictionary of the host's, prepared on a back end for signals and codes of the host's. Both
/// must outlive this.
class HostCoder {
 public:
  HostCoder(Backend& backend, ConstView dictionary, const CodingOptions& options)
      : backend_(backend),
        atoms_(backend, dictionary),
        coder_(backend.prepare(atoms_.view(), options)) {}

  CsrMatrix sparse_codes(ConstView signals) { return coder_->code_from_host(signals); }
  Matrix<float> dense_codes(ConstView signals);

 private:
  Backend& backend_;
  DeviceInput atoms_;
  std::unique_ptr<Coder> coder_;
};

/// `CsrMatrix::expand` on all threads.
void expand_rows(const CsrMatrix& sparse, Index first, View dense);
Matrix<float> expanded(const CsrMatrix& sparse);

/// How far codes are from solving the elastic net, whichever solver made them.
///
/// At the optimum, an atom's slope d · (x − Dᵀz) − λ₂z is λ·sign(z) on the support, and within ±λ
/// off it (below λ, for non-negative codes). This computes every slope afresh, in float64.
class OptimalityCheck {
 public:
  OptimalityCheck(ConstView dictionary, const CodingOptions& options);

  /// The largest miss; infinity if a code is not finite or has the wrong sign.
  double residual(ConstView signals, const CsrMatrix& codes) const;

 private:
  double residual_of_block(ConstView signals, const CsrMatrix& codes, Index first) const;

  Matrix<double> dictionary_;
  CodingOptions options_;
};

/// The same for dense codes.
double optimality_residual(ConstView signals, ConstView dictionary, const CodingOptions& options,
                           ConstView codes);

/// `atoms` rows of unit norm, after `iterations` passes over at most `samples` random signals.
Matrix<float> learn_sparse_dictionary(ConstView signals, const CodingOptions& options, Index atoms,
                                      Index samples, Index iterations, Random random,
                                      const Run& run);

}  // namespace taskdict
