#include "core/spelling.hpp"

#include <algorithm>
#include <cctype>

#include "taskdict/matrix.hpp"

namespace taskdict {
namespace {

bool same_letter(unsigned char a, unsigned char b) {
  return std::tolower(a) == std::tolower(b);
}

// Insertions, deletions, replacements and swaps of neighbours each count 1.
Index edit_distance(std::string_view a, std::string_view b) {
  Matrix<Index> cost(std::ssize(a) + 1, std::ssize(b) + 1);
  for (Index i = 0; i < cost.rows(); ++i) {
    for (Index j = 0; j < cost.cols(); ++j) {
      if (i == 0 || j == 0) {
        cost(i, j) = i + j;
        continue;
      }
      cost(i, j) = std::min({cost(i - 1, j) + 1, cost(i, j - 1) + 1,
                             cost(i - 1, j - 1) + (same_letter(a[i - 1], b[j - 1]) ? 0 : 1)});
      if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1])) {
        cost(i, j) = std::min(cost(i, j), cost(i - 2, j - 2) + 1);
      }
    }
  }
  return cost(std::ssize(a), std::ssize(b));
}

std::string_view last_part(std::string_view key) {
  return key.substr(key.rfind('.') + 1);
}

}  // namespace

std::string nearest_word(std::string_view word, std::span<const std::string> candidates) {
  return std::ranges::min(candidates, {}, [&](const std::string& candidate) {
    const Index whole = edit_distance(word, candidate);
    const Index moved = 2 * edit_distance(last_part(word), last_part(candidate)) + 1;
    const bool is_abridged = last_part(word).size() > 3 &&
                             last_part(candidate).find(last_part(word)) != std::string::npos;
    return std::pair(std::min({whole, moved, is_abridged ? 2 : whole}), whole);
  });
}

}  // namespace taskdict
