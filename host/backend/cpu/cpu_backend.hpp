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
