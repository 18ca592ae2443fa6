#pragma once

#include <span>
#include <string>
#include <string_view>

namespace taskdict {

/// The candidate that `word` most likely meant. A dotted key is also compared by its last part, for
/// a key that stands in the wrong section or lacks a word. There must be a candidate.
std::string nearest_word(std::string_view word, std::span<const std::string> candidates);

}  // namespace taskdict
