#pragma once

#include <string>

#include "core/random.hpp"

namespace taskdict {

/// `bytes` after a few of the accidents that befall text and binary files. Some bring in a piece of
/// `other`.
std::string mutated(std::string bytes, std::string_view other, Random& random);

}  // namespace taskdict
