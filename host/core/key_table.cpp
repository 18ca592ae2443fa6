#include "core/key_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "core/error.hpp"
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

std::string spell(bool flag) {
  return flag ? "true" : "false";
}

std::string spell(Index number) {
  return std::to_string(number);
}

std::string spell(double number) {
  return fmt::format("{}", number);
}

std::string spell(const std::string& text) {
  std::string quoted = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') quoted += '\\';
    const bool is_control = static_cast<unsigned char>(letter) < ' ' || letter == '\x7f';
    quoted += is_control ? fmt::format("\\u{:04x}", int{letter}) : std::string(1, letter);
  }
  return quoted + '"';
}

std::string spell(Words words) {
  for (std::string& word : words) word = spell(word);
  return fmt::format("[{}]", fmt::join(words, ", "));
}

std::string spell(const Counts& counts) {
  return fmt::format("[{}]", fmt::join(counts, ", "));
}

[[noreturn]] void refuse(const std::string& key, const std::string& expected, const Value& value) {
  throw input_error("{} must be {}, not {}", key, expected, to_text(value));
}

template <class T>
const T& expect(const std::string& key, const std::string& expected, const Value& value) {
  if (!std::holds_alternative<T>(value)) refuse(key, expected, value);
  return std::get<T>(value);
}

// NaN, which is in no interval, for a value of another kind.
double as_number(const Value& value) {
  if (const auto* whole = std::get_if<Index>(&value)) return static_cast<double>(*whole);
  return std::holds_alternative<double>(value) ? std::get<double>(value) : NAN;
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

std::string to_text(const Value& value) {
  return std::visit([](const auto& held) { return spell(held); }, value);
}

void KeyTable::bind(const std::string& key, bool& field) {
  add(
      key, [&field] { return field; },
      [&field, key](const Value& value) { field = expect<bool>(key, "true or false", value); });
}

void KeyTable::bind(const std::string& key, std::string& field) {
  add(
      key, [&field] { return field; },
      [&field, key](const Value& value) { field = expect<std::string>(key, "text", value); });
}

void KeyTable::bind(const std::string& key, Index& field, Index least, Index most) {
  add(
      key, [&field] { return field; },
      [&field, key, least, most](const Value& value) {
        // 1e5 is a fine way to write a whole number.
        const double number = as_number(value);
        if (!(number >= least && number <= most && number == std::floor(number))) {
          refuse(key, fmt::format("a whole number from {} to {}", least, most), value);
        }
        field = static_cast<Index>(number);
      });
}

void KeyTable::bind(const std::string& key, Counts& field) {
  add(
      key, [&field] { return field; },
      [&field, key](const Value& value) {
        const std::string expected = "a list of whole numbers above 0";
        // An empty list has no type of its own.
        field = value == Value(Words()) ? Counts() : expect<Counts>(key, expected, value);
        if (!field.empty() && std::ranges::min(field) < 1) refuse(key, expected, value);
      });
}

void KeyTable::bind(const std::string& key, double& field, Interval interval) {
  add(
      key, [&field] { return field; },
      [&field, key, interval](const Value& value) {
        const double number = as_number(value);
        const auto [least, most, excludes_least] = interval;
        if (!((excludes_least ? number > least : number >= least) && number <= most)) {
          const bool shows_most = most < Interval().most || number > most;
          refuse(key,
                 fmt::format("a number {} {}{}", excludes_least ? "above" : "of at least", least,
                             shows_most ? fmt::format(" and at most {}", most) : ""),
                 value);
        }
        field = number;
      });
}

Index KeyTable::choose(const std::string& key, const Value& value, const Words& choices) {
  const std::string expected = "one of " + spell(choices);
  const auto& word = expect<std::string>(key, expected, value);
  const auto found = std::ranges::find(choices, word);
  if (found == choices.end()) {
    throw input_error("{} must be {}, not {}; did you mean {}?", key, expected, spell(word),
                      spell(nearest_word(word, choices)));
  }
  return found - choices.begin();
}

std::vector<Index> KeyTable::choose_several(const std::string& key, const Value& value,
                                            const Words& choices) {
  if (!std::holds_alternative<Words>(value)) return {choose(key, value, choices)};
  std::vector<Index> chosen;
  for (const std::string& word : std::get<Words>(value)) {
    const Index choice = choose(key, word, choices);
    if (std::ranges::count(chosen, choice) > 0)
      throw input_error("{} has {} twice", key, spell(word));
    chosen.push_back(choice);
  }
  if (chosen.empty()) refuse(key, "some of " + spell(choices), value);
  return chosen;
}

void KeyTable::add(const std::string& key, std::function<Value()> get,
                   std::function<void(const Value&)> set) {
  entries_.push_back({key, std::move(get), std::move(set)});
}

const KeyTable::Entry& KeyTable::find(const std::string& key) const {
  const auto found = std::ranges::find(entries_, key, &Entry::key);
  if (found == entries_.end()) {
    throw input_error("unknown key {}; did you mean {}?", key, nearest_word(key, keys()));
  }
  return *found;
}

void KeyTable::set(const std::string& key, const Value& value) const {
  find(key).set(value);
}

Value KeyTable::get(const std::string& key) const {
  return find(key).get();
}

Words KeyTable::keys() const {
  Words keys;
  for (const Entry& entry : entries_) keys.push_back(entry.key);
  return keys;
}

}  // namespace taskdict
