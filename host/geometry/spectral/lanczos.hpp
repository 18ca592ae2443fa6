#pragma once

#include <optional>
#include <vector>

#include "core/random.hpp"
#include "linalg/sparse/ldlt.hpp"

namespace taskdict {

/// Eigenpairs in no particular order. Vector i is column i % block_width of block i / block_width;
/// columns beyond the last vector are zero.
struct BlockedPairs {
  std::vector<double> values;
  BlockStore vectors;
};

/// The eigenpairs of A within `radius` of the factors' shift, of which there are known to be
/// `count`, by block Lanczos on (A − σI)⁻¹. Gives nothing if it cannot find exactly that many.
std::optional<BlockedPairs> eigenpairs_near_shift(const ShiftedFactors& factors, double radius,
                                                  Index count, Random random);

}  // namespace taskdict
