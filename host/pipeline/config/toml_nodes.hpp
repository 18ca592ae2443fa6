// What the readers of settings and of designs share. Only they see toml++.
#pragma once

#include <toml++/toml.h>

#include <functional>
#include <map>

#include "core/bytes.hpp"
#include "core/key_table.hpp"

namespace taskdict {

/// Plain TOML, within the limits on size and depth. A syntax error quotes its line.
toml::table parse_file(const Path& path);

/// Sets a key to a node's value.
void apply_node(const KeyTable& settings, const std::string& key, const toml::node& node);

/// Sets a key from text that a shell has passed on.
void apply_text(const KeyTable& settings, const std::string& key, const std::string& text);

/// The mistakes in a file, so that all are reported at once.
class Problems {
 public:
  /// Notes the InputError that `work` may throw, at the node's line.
  void check(const toml::node& node, const std::function<void()>& work);
  /// Throws one InputError with a line for each, if there are any.
  void report(const Path& path) const;

 private:
  std::multimap<Index, std::string> by_line_;
};

}  // namespace taskdict
