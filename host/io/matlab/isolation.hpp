// Work in a process of its own, for libraries that a damaged file can crash or hang.
#pragma once

#include <functional>
#include <optional>
#include <string>

namespace taskdict {

/// The bytes that `work` returns in a child process, which prints nothing. Nothing if it crashes,
/// runs out of memory, or takes more than `seconds` of processor time or ten times that on the
/// clock. Its InputError is thrown here.
/// It must take no lock that another thread might hold, other than the allocator's.
std::optional<std::string> isolated(double seconds, const std::function<std::string()>& work);

/// Lets this process take at most so many more bytes, until the next call. Only for isolated work.
void allow_memory(double bytes);

}  // namespace taskdict
