#pragma once

#include <vector>

#include "backend/cpu/pieces.hpp"
#include "backend/cpu/regions.hpp"
#include "contract/backend.hpp"

namespace taskdict::cpu {

/// Sets `gradient` to the sum of `Backend::back_propagate` over the rows of a piece, with each
/// G_ΛΛ⁻¹ from the table, and writes their signal slopes if those have rows. Returns the rows that
/// it left out, because they have no usable region.
std::vector<Index> gradient_by_regions(const Forward& forward, const Piece& piece,
                                       const float* sum_slope, const Gram& gram, RegionTable& table,
                                       View gradient, View signal_slopes);

}  // namespace taskdict::cpu
