#pragma once

#include <span>
#include <vector>

#include "backend/cpu/regions.hpp"

namespace taskdict::cpu {

/// Exact codes by stepping from region to region.
///
/// A signal tries the code that its region's map gives. If a sign is wrong, that atom leaves the
/// support; otherwise the atom whose slope is furthest beyond λ joins it; and if there is none, the
/// code meets the optimality conditions. The code is computed in float64. The slopes only need to
/// be told from λ, so they are computed in float32, with a bound on their error.
///
/// The steps need not lower the objective, so a signal gets only so many. The result lists the rows
/// that are left for ActiveSet, whose codes then hold a guess.
///
/// `guesses` has a support for each row, or is empty for a start from those of `codes`.
std::vector<Index> code_by_pivoting(ConstView signals, const Gram& gram,
                                    const CodingOptions& options, RegionTable& table,
                                    std::span<const SignedSupport> guesses, View codes);

std::vector<SignedSupport> supports_of(ConstView codes);

}  // namespace taskdict::cpu
