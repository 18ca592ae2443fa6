#include "mutation.hpp"

#include <algorithm>
#include <array>
#include <cstring>

namespace taskdict {
namespace {

constexpr std::size_t longest_mutant = 1 << 16;

constexpr auto odd_numbers = std::to_array<std::string_view>({"0",
                                                              "1",
                                                              "2",
                                                              "3",
                                                              "-1",
                                                              "-0",
                                                              "0.5",
                                                              "1,5",
                                                              "255",
                                                              "65536",
                                                              "9999999",
                                                              "999999999",
                                                              "2147483647",
                                                              "2147483648",
                                                              "-2147483648",
                                                              "4294967296",
                                                              "4611686018427387904",
                                                              "9223372036854775807",
                                                              "-9223372036854775808",
                                                              "1e39",
                                                              "1e308",
                                                              "1e-320",
                                                              "nan",
                                                              "-inf",
                                                              ""});
constexpr auto odd_words = std::to_array<std::string_view>(
    {"\n", "\r",     "\t",     " ",        ",",    ";",     "|",    ":",    "\"", "'",
     "#",  "\\",     "/",      "=",        ".",    "[",     "]",    "{",    "}",  "“",
     "”",  "\u00A0", "\uFEFF", "\xFF\xFE", "\xE9", "label", "sep=", "a.off"});
constexpr auto odd_integers = std::to_array<std::uint64_t>(
    {0, 1, 2, 8, 0x7F, 0xFF, 0x8000, 0xFFFF, 0x1000000, 0x40000000, 0x7FFFFFFF, 0x80000000,
     0xFFFFFFFF, 0x7F800000, 1ULL << 52, ~0ULL >> 1, ~0ULL});

template <class Items>
auto any_of(const Items& items, Random& random) {
  return items[random.below(std::ssize(items))];
}

void overwrite_integer(std::string& bytes, std::size_t at, Random& random) {
  const std::uint64_t value = any_of(odd_integers, random);
  std::string field(std::size_t{1} << random.below(4), '\0');
  std::memcpy(field.data(), &value, field.size());
  if (random.below(4) == 0) std::ranges::reverse(field);
  bytes.replace(random.below(2) == 0 ? at : at - at % field.size(), field.size(), field);
}

void replace_number(std::string& bytes, std::size_t at, Random& random) {
  const std::size_t start = std::min(bytes.find_first_of("0123456789", at), bytes.size());
  bytes.replace(start, bytes.find_first_not_of("0123456789.", start) - start,
                any_of(odd_numbers, random));
}

/// Drops the line, or repeats it.
void edit_line(std::string& bytes, std::size_t at, Random& random) {
  const std::size_t start = bytes.rfind('\n', at) + 1;
  const std::size_t size = std::min(bytes.find('\n', start), bytes.size()) + 1 - start;
  random.below(2) == 0 ? bytes.erase(start, size) : bytes.insert(start, bytes.substr(start, size));
}

void mutate_once(std::string& bytes, std::string_view other, Random& random) {
  const std::size_t at = random.below(std::ssize(bytes) + 1);
  const std::size_t length = 1 + random.below(Index{1} << random.below(6));
  switch (random.below(12)) {
    case 0:
    case 1:
      if (at < bytes.size()) bytes[at] ^= static_cast<char>(1 << random.below(8));
      return;
    case 2:
    case 3:
      return overwrite_integer(bytes, at, random);
    case 4:
    case 5:
      return replace_number(bytes, at, random);
    case 6:
    case 7:
      bytes.replace(at, random.below(2), any_of(odd_words, random));
      return;
    case 8:
      bytes.erase(at, random.below(4) == 0 ? bytes.npos : length);
      return;
    case 9:
      return edit_line(bytes, at, random);
    case 10:
      bytes.insert(at, other.substr(random.below(std::ssize(other) + 1), length));
      return;
    default:  // Repetition makes long rows and deep nests.
      const std::string piece = bytes.substr(at, length);
      std::string run;
      for (Index n = Index{1} << 2 * random.below(random.below(8) == 0 ? 8 : 3); n > 0; --n)
        run += piece;
      bytes.insert(at, run);
  }
}

}  // namespace

std::string mutated(std::string bytes, std::string_view other, Random& random) {
  do {
    mutate_once(bytes, other, random);
  } while (random.below(2) == 0);
  return bytes.substr(0, longest_mutant);
}

}  // namespace taskdict
