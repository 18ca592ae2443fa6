#pragma once

#include "contract/csr_matrix.hpp"
#include "contract/options.hpp"

namespace taskdict {

/// A dictionary and a penalty, with all that a back end derives from them: the Gram matrix where
/// one is used, other layouts of the atoms, and the solvers' workspaces. Its calls are calls of
/// that back end, and follow the rules of `Backend`.
class Coder {
 public:
  Coder() = default;
  Coder(const Coder&) = delete;
  Coder& operator=(const Coder&) = delete;
  virtual ~Coder() = default;

  /// The elastic-net code of each signal. Entries off the support are exactly 0.
  virtual void code(ConstView signals, Start start, View codes) = 0;

  /// The same from a cold start, for any number of signals in the host's memory, and without the
  /// zeros. It returns when the codes are there.
  virtual CsrMatrix code_from_host(ConstView signals) = 0;

  /// Turns the slopes g of a loss in exact codes into its gradient in the dictionary, as
  /// `Backend::back_propagate` does with each row in a segment of its own:
  /// β_Λ = (D_Λ D_Λᵀ + λ₂I)⁻¹ g_Λ. The slopes off a code's support are not read.
  virtual void back_propagate(ConstView signals, ConstView codes, ConstView code_slopes,
                              View gradient, View signal_slopes) = 0;
};

}  // namespace taskdict
