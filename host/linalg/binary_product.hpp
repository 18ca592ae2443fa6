// Products whose left factor holds only 0 and 1, in about a third of the time of general ones.
#pragma once

#include <optional>

#include "contract/options.hpp"
#include "core/bits.hpp"

namespace taskdict {

/// Empty if an entry is neither 0 nor 1, which a general matrix shows in its first row.
std::optional<Bits> as_bits(ConstView values);

/// C = scale · ZB + keep · C. Threaded, with the same bits on any number of threads.
void multiply_bits(const Bits& z, ConstView b, float scale, float keep, View c);

}  // namespace taskdict
