#pragma once

#include <optional>

#include "learn/attributes/objective.hpp"

namespace taskdict {

/// Other codes for the space that the atoms span: its independent components, each cut in two.
///
/// Greedy growth finds the right space, but its first atoms are blends of the true ones, which no
/// flip of single bits can undo. Empty when the problem is too large for this to be cheap.
std::optional<Bits> unmix(const Samples& samples, const State& state);

}  // namespace taskdict
