#pragma once

#include "learn/attributes/model.hpp"
#include "report/document.hpp"

namespace taskdict {

/// Figure 5 of Feng et al., in words: for each atom, those of these rows that are nearest to it.
report::Table nearest_samples(const BinaryModel& model, const FeatureSet& set,
                              std::span<const Index> rows);

}  // namespace taskdict
