#pragma once

#include "learn/attributes/relatedness/forms.hpp"

namespace taskdict {

/// A matrix whose rows are two sample numbers below `samples`, and a weight or else 1.
std::vector<RelatedPair> read_pairs(const std::string& source, Index samples);

}  // namespace taskdict
