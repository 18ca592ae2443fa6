#include "learn/attributes/relatedness/hierarchy.hpp"

#include <map>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "io/text.hpp"

namespace taskdict {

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

}  // namespace taskdict
