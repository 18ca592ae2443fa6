// The elastic net: the code z of a signal x minimises ½‖x − Dᵀz‖² + λ‖z‖₁ + (λ₂/2)‖z‖². Signals are
// N × q, the dictionary D is v × q, and codes are N × v.
#pragma once

#include "core/random.hpp"
#include "core/run.hpp"

namespace taskdict {

/// A device holds about this many entries of signals and codes at a time, however many there are.
constexpr Index usual_block_entries = 1 << 24;

struct CodedSignals {
  Matrix<float> codes;
  double solve_seconds = 0;  ///< Without the transfers.
};

/// The CPU reads the signals and writes the codes in place. A GPU gets them in blocks.
CodedSignals code_signals(Backend& backend, ConstView signals, ConstView dictionary,
                          const CodingOptions& options, Index block_entries = usual_block_entries);

/// How far codes are from solving the elastic net, whichever solver made them.
///
/// At the optimum, an atom's slope d · (x − Dᵀz) − λ₂z is λ·sign(z) on the support, and within ±λ
/// off it (below λ, for non-negative codes). Returns the largest miss, in float64; infinity if a
/// code is not finite or has the wrong sign.
double optimality_residual(ConstView signals, ConstView dictionary, const CodingOptions& options,
                           ConstView codes);

/// `atoms` rows of unit norm, after `iterations` passes over at most `samples` random signals.
Matrix<float> learn_sparse_dictionary(ConstView signals, const CodingOptions& options, Index atoms,
                                      Index samples, Index iterations, Random random,
                                      const Run& run);

}  // namespace taskdict
