#include "learn/attributes/relatedness/hierarchy.hpp"

#include <map>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "io/compression.hpp"
#include "io/scanner.hpp"
#include "io/table.hpp"
#include "io/text.hpp"

namespace taskdict {
namespace {

// After the licence, whose lines are indented and numbered, a line is a synset: its offset, file
// and type; a hexadecimal count of words, each with an id; a count of pointers, each a symbol, an
// offset, a type and the words that it joins. @ points to a hypernym, and @i to an instance's.
Hierarchy read_wordnet(const Path& path) {
  const std::string text = read_text(path);
  TextScanner lines(text, path);
  Hierarchy hierarchy;
  for (bool in_licence = true; lines.next_line();) {
    const std::string_view offset = lines.word();
    in_licence = in_licence && offset.size() < 8;
    if (in_licence) continue;
    lines.word();
    if (offset.size() != 8 || lines.word() != "n")
      lines.fail("not a synset of WordNet's data.noun");
    const std::string synset = fmt::format("n{}", offset);
    hierarchy.add_node(synset);

    const std::string_view count = lines.word();
    std::uint8_t words = 0;
    std::from_chars(count.data(), count.data() + count.size(), words, 16);
    for (int i = 0; i < 2 * words; ++i) lines.word();
    for (Index pointers = lines.integer(); pointers > 0; --pointers) {
      const std::string_view symbol = lines.word();
      const std::string_view target = lines.word();
      lines.word();
      if (lines.word().size() != 4) lines.fail("the pointers of {} are damaged", synset);
      if (symbol == "@" || symbol == "@i") hierarchy.add_edge(fmt::format("n{}", target), synset);
    }
  }
  return hierarchy;
}

struct EdgeLayout {
  std::size_t first_row = 0;
  std::size_t width = 2;
  std::size_t parent = 0;
  std::size_t child = 1;
};

/// Titles may stand above a header. Further down, its words are nodes like any others. Without a
/// header, a title must be one cell, since any other row might be an edge.
EdgeLayout find_edge_layout(const std::vector<TableRow>& rows) {
  constexpr std::size_t most_titles = 10;
  for (std::size_t i = 0; i < std::min(rows.size(), most_titles + 1); ++i) {
    const std::vector<std::string>& cells = rows[i].cells;
    const auto column = [&](const std::string& heading) -> std::size_t {
      return std::ranges::find(cells, heading, lower_case) - cells.begin();
    };
    const EdgeLayout layout{i + 1, cells.size(), column("parent"), column("child")};
    if (std::max(layout.parent, layout.child) < layout.width) return layout;
  }
  const auto is_title = [](const TableRow& row) { return row.cells.size() == 1; };
  const std::size_t titles = std::ranges::find_if_not(rows, is_title) - rows.begin();
  return {titles <= most_titles ? titles : 0};
}

Hierarchy read_edges(const Path& path) {
  std::vector<TableRow> rows = TableReader(path, TableReader::split_at_spaces).all_rows();
  std::erase_if(rows, is_comment);
  const auto [first_row, width, parent, child] = find_edge_layout(rows);
  if (first_row == rows.size())
    throw input_error("{}: holds no parents and children", path.string());

  Hierarchy hierarchy;
  for (auto& [line, cells] : std::span(rows).subspan(first_row)) {
    if (cells.size() > width) {
      throw input_error(
          "{}: line {}: has {} cells; put a comma or a tab between names that hold spaces, and "
          "head a wider table's columns 'parent' and 'child'",
          path.string(), line, cells.size());
    }
    cells.resize(width);
    if (cells[child].empty()) {
      throw input_error("{}: line {}: the child is missing", path.string(), line);
    }
    // A table of each node's parent lists the root too.
    if (cells[parent].empty()) {
      hierarchy.add_node(cells[child]);
    } else {
      hierarchy.add_edge(cells[parent], cells[child]);
    }
  }
  return hierarchy;
}

}  // namespace

int Hierarchy::number(const std::string& name) {
  const auto [entry, is_new] = numbers_.try_emplace(name, names_.size());
  if (is_new) {
    names_.push_back(name);
    parents_.emplace_back();
  }
  return entry->second;
}

void Hierarchy::add_edge(const std::string& parent, const std::string& child) {
  const int above = number(parent);
  const int below = number(child);
  parents_[below].push_back(above);
}

Hierarchy::Ancestors Hierarchy::ancestors(int node) const {
  std::map<int, int> lengths{{node, 0}};
  std::vector<int> queue{node};
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const int length = lengths[queue[next]] + 1;
    for (const int parent : parents_[queue[next]]) {
      if (lengths.try_emplace(parent, length).second) queue.push_back(parent);
    }
  }
  return {lengths.begin(), lengths.end()};
}

// Depth first and upwards, with the path in a vector, since it may be too long for the stack.
std::vector<int> Hierarchy::depths() const {
  constexpr int unseen = 0;
  constexpr int on_path = -1;
  std::vector<int> depth(names_.size(), unseen);
  std::vector<std::size_t> parents_done(names_.size());
  for (int start = 0; start < std::ssize(names_); ++start) {
    for (std::vector<int> path{start}; depth[start] <= unseen;) {
      const int node = path.back();
      depth[node] = on_path;
      if (parents_done[node] == parents_[node].size()) {
        depth[node] = 1;
        for (const int parent : parents_[node]) {
          depth[node] = std::max(depth[node], depth[parent] + 1);
        }
        path.pop_back();
        continue;
      }
      const int parent = parents_[node][parents_done[node]++];
      if (depth[parent] == unseen) path.push_back(parent);
      if (depth[parent] != on_path) continue;
      std::vector<std::string> cycle;
      for (auto at = std::ranges::find(path, parent); at != path.end(); ++at) {
        cycle.push_back(names_[*at]);
      }
      throw input_error("{} is its own ancestor, in the cycle {}", names_[parent],
                        short_list(cycle));
    }
  }
  return depth;
}

Matrix<double> Hierarchy::similarity(std::span<const std::string> nodes) const {
  constexpr std::size_t most_ancestors = 5'000'000;
  const std::vector<int> depth = depths();
  std::vector<Ancestors> above;
  for (std::size_t count = 0; const std::string& node : nodes) {
    above.push_back(ancestors(numbers_.at(node)));
    count += above.back().size();
    if (count > most_ancestors) {
      throw input_error(
          "too deep: the classes have more than {} ancestors in all, which is the limit",
          most_ancestors);
    }
  }

  Matrix<double> result(std::ssize(nodes), std::ssize(nodes));
  parallel_for(result.rows(), [&](Index c) {
    for (Index d = 0; d < result.cols(); ++d) {
      auto other = above[d].begin();
      for (const auto& [ancestor, length] : above[c]) {
        while (other != above[d].end() && other->first < ancestor) ++other;
        if (other == above[d].end() || other->first != ancestor) continue;
        const double shared = 2.0 * depth[ancestor];
        result(c, d) = std::max(result(c, d), shared / (length + other->second + shared));
      }
    }
  });
  return result;
}

Hierarchy read_hierarchy(const Path& path) {
  return extension_of(without_gz(path)) == ".noun" ? read_wordnet(path) : read_edges(path);
}

// Titles, a header and further classes need no telling apart: none of them is looked up.
std::vector<std::string> read_class_nodes(const Path& path, std::span<const std::string> classes) {
  std::map<std::string, std::string> nodes;
  for (const std::string& name : classes) nodes.try_emplace(name);
  for (const auto& [line, cells] : TableReader(path, TableReader::split_at_spaces).all_rows()) {
    const auto entry = nodes.find(cells[0]);
    if (entry == nodes.end() || cells.size() < 2) continue;
    if (!entry->second.empty() && entry->second != cells[1]) {
      throw input_error("{}: line {}: {} has two nodes, {} and {}", path.string(), line, cells[0],
                        entry->second, cells[1]);
    }
    entry->second = cells[1];
  }

  std::vector<std::string> found;
  std::vector<std::string> missing;
  for (const std::string& name : classes) {
    found.push_back(nodes[name]);
    if (found.back().empty()) missing.push_back(name);
  }
  if (!missing.empty()) {
    throw input_error("{}: has no node for {}; each line must be a class and then its node",
                      path.string(), short_list(missing));
  }
  return found;
}

}  // namespace taskdict
