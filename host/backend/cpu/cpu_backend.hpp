// The exact solver has three forms, among which `prepare` chooses. Pivoting between regions serves
// signals whose supports recur: all that share a support and its signs have one affine map, which
// is worked out once. The active-set method takes other small problems, and working sets take large
// dictionaries. Each starts from an earlier code or a near signal's, so no ISTA is run: one of its
// steps costs about as much as an iteration of these. Dense float32 maps, with the signals sorted
// by region, are no faster: they take half the instructions and three times the memory.
#pragma once

#include <memory>
#include <string>

#include "contract/backend.hpp"

namespace taskdict {

/// Uses `thread_count()` threads, and gives the same bits for any number of them.
std::unique_ptr<Backend> make_cpu_backend();

/// The vector instructions in use, such as "AVX2".
std::string cpu_instruction_set();

}  // namespace taskdict
