#include "pipeline/config/design.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/error.hpp"
#include "pipeline/config/toml.hpp"
#include "pipeline/config/toml_nodes.hpp"

namespace taskdict {
namespace {

using TomlEntries = std::vector<std::pair<std::string, const toml::node*>>;

// In the file's order. With `flatten`, those of inner tables stand in their place, under dotted
// keys.
TomlEntries entries_of(const toml::node& node, const std::string& name, bool flatten) {
  if (!node.is_table()) throw input_error("{} must be a table, such as [{}]", name, name);
  TomlEntries entries;
  for (const auto& [key, inner] : *node.as_table()) {
    const std::string head(key.str());
    if (!flatten || !inner.is_table()) {
      entries.emplace_back(head, &inner);
      continue;
    }
    for (const auto& [tail, leaf] : entries_of(inner, head, true)) {
      entries.emplace_back(fmt::format("{}.{}", head, tail), leaf);
    }
  }
  std::ranges::sort(entries, {}, [](const auto& entry) {
    return std::pair(entry.second->source().begin.line, entry.second->source().begin.column);
  });
  return entries;
}

void refuse_fixed_key(const std::string& key) {
  if (key == "task" || key == "split.count") throw input_error("{} cannot vary within a run", key);
  if (key == "dictionary.method")
    throw input_error("{} is for `train`; a run compares run.methods", key);
}

void release_key(Design& design, const std::string& key) {
  for (std::vector<Axis>* axes : {&design.sweep, &design.choose}) {
    for (Axis& axis : *axes) std::erase(axis.keys, key);
    std::erase_if(*axes, [](const Axis& axis) { return axis.keys.empty(); });
  }
}

// set(key, i) gives a key the i-th of `count` values.
Axis make_axis(const std::string& keys, std::size_t count, const KeyTable& scratch,
               const std::function<void(const std::string&, std::size_t)>& set) {
  Axis axis{split_list(keys), {}};
  if (axis.keys.empty() || count == 0) throw input_error("{} needs a list of values", keys);
  for (std::size_t i = 0; i < count; ++i) {
    for (const std::string& key : axis.keys) {
      refuse_fixed_key(key);
      set(key, i);
    }
    const Value value = scratch.get(axis.keys.front());
    if (std::ranges::count(axis.values, value) > 0) {
      throw input_error("{} has the value {} twice", keys, label_of(value));
    }
    axis.values.push_back(value);
  }
  return axis;
}

class DesignReader {
 public:
  explicit DesignReader(const KeyTable& scratch) : scratch_(scratch) {}

  Design read(const Path& path) {
    const toml::table file = parse_file(path);
    const auto read_if_given = [&](const char* key,
                                   const std::function<void(const toml::node&)>& read) {
      if (const toml::node* node = file.get(key)) problems_.check(*node, [&] { read(*node); });
    };
    read_if_given("title", [&](const auto& node) { design_.title = text_of(&node, "title"); });
    read_if_given("sweep", [&](const auto& node) { read_axes(node, "sweep", design_.sweep); });
    read_if_given("choose", [&](const auto& node) { read_axes(node, "choose", design_.choose); });
    read_if_given("variant", [&](const auto& node) { read_variants(node); });
    read_if_given("quoted", [&](const toml::node& node) {
      if (!node.is_array_of_tables()) throw input_error("each quoted table starts with [[quoted]]");
      for (const toml::node& table : *node.as_array()) {
        problems_.check(table,
                        [&] { design_.quoted.push_back(read_quotation(*table.as_table())); });
      }
    });
    problems_.report(path);
    return design_;
  }

 private:
  static std::string text_of(const toml::node* node, const std::string& key) {
    if (node == nullptr || !node->is_string()) throw input_error("{} must be text in quotes", key);
    return node->ref<std::string>();
  }

  void refuse_if_varied(const std::string& key) const {
    if (std::ranges::count(varied_, key) > 0) throw input_error("{} is varied twice", key);
  }

  void read_axes(const toml::node& table, const std::string& name, std::vector<Axis>& axes) {
    for (const auto& entry : entries_of(table, name, true)) {
      problems_.check(*entry.second, [&] {
        const toml::array* values = entry.second->as_array();
        const auto set = [&](const std::string& key, std::size_t i) {
          apply_node(scratch_, key, *values->get(i));
        };
        axes.push_back(
            make_axis(entry.first, values == nullptr ? 0 : values->size(), scratch_, set));
        for (const std::string& key : axes.back().keys) {
          refuse_if_varied(key);
          varied_.push_back(key);
        }
      });
    }
  }

  void read_variants(const toml::node& table) {
    for (const auto& [name, changes] : entries_of(table, "variant", false)) {
      Variant& variant = design_.variants.emplace_back(Variant{name, {}});
      for (const auto& entry : entries_of(*changes, "variant." + name, true)) {
        problems_.check(*entry.second, [&] {
          refuse_fixed_key(entry.first);
          refuse_if_varied(entry.first);
          apply_node(scratch_, entry.first, *entry.second);
          variant.changes.emplace_back(entry.first, scratch_.get(entry.first));
        });
      }
    }
  }

  static Quotation read_quotation(const toml::table& table) {
    const Words keys = {"source", "metric", "part", "columns", "rows"};
    for (const auto& [key, node] : table) {
      if (std::ranges::count(keys, key.str()) > 0) continue;
      throw input_error("[[quoted]] has no key {}, only {}", key.str(), fmt::join(keys, ", "));
    }
    Quotation quoted{text_of(table.get("source"), "quoted.source"),
                     text_of(table.get("metric"), "quoted.metric"),
                     table.contains("part") ? text_of(table.get("part"), "quoted.part") : "",
                     {},
                     {}};
    if (!table["columns"].is_array() || !table.contains("rows")) {
      throw input_error("[[quoted]] needs a list of columns, and rows");
    }
    for (const toml::node& column : *table["columns"].as_array()) {
      quoted.columns.push_back(text_of(&column, "each of quoted.columns"));
    }
    for (const auto& [name, row] : entries_of(*table.get("rows"), "quoted.rows", false)) {
      const toml::array* cells = row->as_array();
      if (cells == nullptr || cells->size() != quoted.columns.size() ||
          !std::all_of(cells->begin(), cells->end(),
                       [](const auto& cell) { return cell.is_number(); })) {
        throw input_error("the quoted row {} needs a number for each of {} column(s)", name,
                          quoted.columns.size());
      }
      std::vector<double>& values = quoted.rows.emplace_back(name, 0).second;
      for (const toml::node& cell : *cells) values.push_back(cell.value_or(0.0));
    }
    return quoted;
  }

  const KeyTable& scratch_;
  Design design_;
  Words varied_;
  Problems problems_;
};

std::string axes_to_toml(const std::string& section, const std::vector<Axis>& axes) {
  std::string text = axes.empty() ? "" : fmt::format("\n[{}]\n", section);
  for (const Axis& axis : axes) {
    Words values(axis.values.size());
    std::ranges::transform(axis.values, values.begin(), to_text);
    text += fmt::format("{} = [{}]\n", to_text(axis.name()), fmt::join(values, ", "));
  }
  return text;
}

}  // namespace

std::string Axis::name() const {
  return fmt::format("{}", fmt::join(keys, ","));
}

Changes Setting::changes() const {
  Changes all = variant == nullptr ? Changes() : variant->changes;
  for (const auto& [axis, value] : points) {
    for (const std::string& key : axis->keys) all.emplace_back(key, value);
  }
  return all;
}

std::string Setting::name() const {
  Words parts;
  if (variant != nullptr) parts.push_back(variant->name);
  for (const auto& [axis, value] : points) parts.push_back(axis->name() + "=" + label_of(value));
  return parts.empty() ? "default" : fmt::format("{}", fmt::join(parts, ", "));
}

std::vector<Setting> cross(const std::vector<Variant>& variants, const std::vector<Axis>& axes) {
  constexpr std::size_t most_settings = 10'000;
  std::vector<Setting> settings(std::max<std::size_t>(variants.size(), 1));
  for (std::size_t i = 0; i < variants.size(); ++i) settings[i].variant = &variants[i];
  for (const Axis& axis : axes) {
    if (settings.size() * axis.values.size() > most_settings) {
      throw input_error("the values of {} make more than {} combinations", axis.name(),
                        most_settings);
    }
    for (const Setting& setting : std::exchange(settings, {})) {
      for (const Value& value : axis.values) {
        settings.emplace_back(setting).points.emplace_back(&axis, value);
      }
    }
  }
  return settings;
}

bool can_name_part(const Design& design, const std::string& column) {
  return design.sweep.empty() && column != "default" && column.find('=') == std::string::npos;
}

std::string label_of(const Value& value) {
  if (const auto* text = std::get_if<std::string>(&value)) return *text;
  if (const auto* number = std::get_if<double>(&value)) return fmt::format("{}", *number);
  return to_text(value);
}

bool is_design_key(std::string_view key) {
  return key == "title" || key == "sweep" || key == "choose" || key == "variant" || key == "quoted";
}

Design read_design(const Path& path, const KeyTable& scratch) {
  return DesignReader(scratch).read(path);
}

bool assign_to_design(Design& design, const std::string& assignment, const KeyTable& scratch) {
  const std::string key = assigned_key(assignment);
  const std::string text =
      assignment.substr(std::min(assignment.find('='), assignment.size() - 1) + 1);
  if (key == "title") {
    design.title = text;
    return true;
  }
  if (!key.starts_with("sweep.") && !key.starts_with("choose.")) {
    release_key(design, key);
    return false;
  }
  with_error_context("--set " + assignment, [&] {
    const Words values = split_list(text);
    const Axis axis = make_axis(
        key.substr(key.find('.') + 1), values.size(), scratch,
        [&](const std::string& varied, std::size_t i) { apply_text(scratch, varied, values[i]); });
    for (const Variant& variant : design.variants) {
      for (const auto& [changed, value] : variant.changes) {
        if (std::ranges::count(axis.keys, changed) == 0) continue;
        throw input_error("{} is varied twice: the variant \"{}\" sets it too", changed,
                          variant.name);
      }
    }
    std::vector<Axis>& axes = key.starts_with("sweep.") ? design.sweep : design.choose;
    // The first axis of a sweep gives the tables their columns, so an axis keeps its place.
    if (const auto same = std::ranges::find(axes, axis.keys, &Axis::keys); same != axes.end()) {
      *same = axis;
      return;
    }
    for (const std::string& varied : axis.keys) release_key(design, varied);
    axes.push_back(axis);
  });
  return true;
}

std::string sections_to_toml(const Design& design) {
  std::string text = axes_to_toml("sweep", design.sweep) + axes_to_toml("choose", design.choose);
  for (const Variant& variant : design.variants) {
    text += fmt::format("\n[variant.{}]\n", to_text(variant.name));
    for (const auto& [key, value] : variant.changes)
      text += fmt::format("{} = {}\n", key, to_text(value));
  }
  for (const Quotation& quoted : design.quoted) {
    text += fmt::format(
        "\n[[quoted]]\nsource = {}\nmetric = {}\npart = {}\ncolumns = {}\n[quoted.rows]\n",
        to_text(quoted.source), to_text(quoted.metric), to_text(quoted.part),
        to_text(quoted.columns));
    for (const auto& [name, values] : quoted.rows) {
      text += fmt::format("{} = [{}]\n", to_text(name), fmt::join(values, ", "));
    }
  }
  return text;
}

}  // namespace taskdict
