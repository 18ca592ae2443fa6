#pragma once

#include <string>
#include <unordered_map>

#include "core/bytes.hpp"
#include "taskdict/matrix.hpp"

namespace taskdict {

/// Named nodes with any number of parents, under any number of roots.
class Hierarchy {
 public:
  void add_node(const std::string& name) { number(name); }
  void add_edge(const std::string& parent, const std::string& child);
  bool contains(const std::string& name) const { return numbers_.contains(name); }

  /// Equation 10 between these nodes: the largest 2·depth / (length + 2·depth) of a common
  /// ancestor, or 0 if there is none. Depth counts the nodes on the longest path up to a root, and
  /// length the fewest edges from both nodes up to the ancestor. A cycle is an InputError.
  Matrix<double> similarity(std::span<const std::string> nodes) const;

 private:
  /// The node itself and all above it, in ascending order, each with the fewest edges up to it.
  using Ancestors = std::vector<std::pair<int, int>>;

  int number(const std::string& name);
  Ancestors ancestors(int node) const;
  std::vector<int> depths() const;

  std::unordered_map<std::string, int> numbers_;
  std::vector<std::string> names_;
  std::vector<std::vector<int>> parents_;
};

/// From `parent child` lines, or, if the extension is .noun, from WordNet's database, whose nodes
/// are named as ImageNet names them: n02419796.
Hierarchy read_hierarchy(const Path& path);

/// The node of each of the `classes`, from a table of classes and their nodes.
std::vector<std::string> read_class_nodes(const Path& path, std::span<const std::string> classes);

}  // namespace taskdict
