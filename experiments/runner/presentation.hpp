#pragma once

#include "runner/findings.hpp"

namespace taskdict {

/// The report's tables and plots of the findings, beside the figures that the design quotes. Where
/// the curves of all settings would crowd a plot, it has those nearest to `shown`.
std::vector<report::Section> present(std::span<const Finding> findings, const Design& design,
                                     const Setting& shown);

}  // namespace taskdict
