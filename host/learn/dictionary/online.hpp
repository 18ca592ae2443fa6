// Online dictionary learning, for more atoms and signals than whole passes can hold. It lowers the
// mean of ½‖x − Dᵀz‖² + λ‖z‖₁ + (λ₂/2)‖z‖² over atoms of unit norm, a batch of signals at a time,
// and keeps nothing for a signal and nothing of size v × v.
#pragma once

#include <functional>
#include "core/random.hpp"
#include "core/run.hpp"

namespace taskdict {

struct OnlineOptions {
  Index atoms = 256;  ///< v
  Index epochs = 10;
  Index batch = 1024;  ///< The most signals in one, over all ranks.
  CodingOptions coding = {};
};

/// A rank's share of the signals, of which only a batch is in memory at a time.
struct SignalSource {
  Index rows = 0;
  Index cols = 0;
  /// The rows come in ascending order.
  std::function<Matrix<float>(std::span<const Index> rows)> select;
};

/// The matrix must outlive the source.
SignalSource rows_of(ConstView signals);

struct OnlineDictionary {
  Matrix<float> dictionary;
  std::vector<double> objectives;  ///< The mean of each epoch, as its batches were coded.
  Index unused_atoms = 0;          ///< Those for which no signal was found in the end.
};

/// Every rank gets the result, which does not depend on their number but for rounding. Throws
/// InputError if λ leaves every code zero.
OnlineDictionary learn_online(const SignalSource& signals, const OnlineOptions& options,
                              Random random, const Run& run);

}  // namespace taskdict
