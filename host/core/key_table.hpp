#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "contract/matrix_view.hpp"

namespace taskdict {

using Words = std::vector<std::string>;
using Counts = std::vector<Index>;
using Value =
    std::variant<bool, Index, double, std::string, std::vector<std::string>, std::vector<Index>>;

/// As TOML and JSON both spell it. Numbers read back to the same bits.
std::string to_text(const Value& value);

/// The values of an enumeration, by the words that stand for them.
template <class Enum>
using Names = std::vector<std::pair<std::string, Enum>>;

template <class Enum>
std::string name_of(Enum value, const Names<Enum>& names) {
  for (const auto& [name, named] : names) {
    if (named == value) return name;
  }
  return {};
}

struct Interval {
  double least = 0;
  double most = 1e30;  // Still finite in float32.
  bool excludes_least = false;
};
inline constexpr Interval above_zero = {.excludes_least = true};

/// Dotted keys, bound to the fields of option structs that outlive this table. Config files, --set
/// and model files all pass through it, so they have the same keys and the same checks.
class KeyTable {
 public:
  void bind(const std::string& key, bool& field);
  void bind(const std::string& key, std::string& field);
  void bind(const std::string& key, Index& field, Index least, Index most = 1'000'000'000);
  /// Any number of whole numbers above 0.
  void bind(const std::string& key, Counts& field);
  void bind(const std::string& key, double& field, Interval interval);

  template <class Enum>
  void bind(const std::string& key, Enum& field, const Names<Enum>& names) {
    add(
        key, [&field, names] { return name_of(field, names); },
        [&field, names, key](const Value& value) {
          field = names[choose(key, value, words_of(names))].second;
        });
  }

  /// Different choices, of which there must be one unless `may_be_empty`.
  template <class Enum>
  void bind(const std::string& key, std::vector<Enum>& field, const Names<Enum>& names,
            bool may_be_empty = false) {
    const auto get = [&field, names] {
      Words words;
      for (const Enum value : field) words.push_back(name_of(value, names));
      return words;
    };
    add(key, get, [&field, names, key, may_be_empty](const Value& value) {
      field.clear();
      if (may_be_empty && value == Value(Words())) return;
      for (const Index i : choose_several(key, value, words_of(names))) {
        field.push_back(names[i].second);
      }
    });
  }

  /// Throws InputError that names the key, and the nearest key or value that is valid.
  void set(const std::string& key, const Value& value) const;
  Value get(const std::string& key) const;
  /// In the order in which they were bound.
  Words keys() const;

 private:
  struct Entry {
    std::string key;
    std::function<Value()> get;
    std::function<void(const Value&)> set;
  };

  template <class Enum>
  static Words words_of(const Names<Enum>& names) {
    Words words;
    for (const auto& entry : names) words.push_back(entry.first);
    return words;
  }
  static Index choose(const std::string& key, const Value& value, const Words& choices);
  static std::vector<Index> choose_several(const std::string& key, const Value& value,
                                           const Words& choices);

  void add(const std::string& key, std::function<Value()> get,
           std::function<void(const Value&)> set);
  const Entry& find(const std::string& key) const;

  std::vector<Entry> entries_;
};

/// The candidate that `word` most likely meant. A dotted key is also compared by its last part, for
/// a key that stands in the wrong section or lacks a word. There must be a candidate.
std::string nearest_word(std::string_view word, std::span<const std::string> candidates);

}  // namespace taskdict
