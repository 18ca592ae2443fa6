// Row i of F has an entry wherever a path in the elimination tree leads from one of A's up to i.
#include "linalg/sparse/ldlt.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/parallel.hpp"
#include "linalg/sparse/blocks.hpp"

namespace taskdict {
namespace {

constexpr int panel_of(int column) {
  return column / static_cast<int>(block_width);
}

/// Each column's parent, the first row below the diagonal that it has in F. A root is its own.
std::vector<int> elimination_tree(const SparseMatrix& matrix) {
  std::vector<int> parents(matrix.size());
  std::vector<int> ancestors(matrix.size());  // Short cuts up the tree.
  for (int i = 0; i < matrix.size(); ++i) {
    parents[i] = ancestors[i] = i;
    for (Index p = matrix.starts[i]; p < matrix.starts[i + 1]; ++p) {
      for (int j = matrix.columns[p]; j < i; j = std::exchange(ancestors[j], i)) {
        if (ancestors[j] == j) parents[j] = i;
      }
    }
  }
  return parents;
}

/// Calls visit(i, panel) once for each row i below each panel's diagonal square, row by row.
template <class Visit>
void for_each_panel_row(const SparseMatrix& matrix, std::span<const int> parents,
                        const Visit& visit) {
  // A path crosses a panel in one step, to the column at which it leaves.
  std::vector<int> exits(matrix.size());
  for (int j = static_cast<int>(matrix.size()) - 1; j >= 0; --j) {
    exits[j] = parents[j] != j && panel_of(parents[j]) == panel_of(j) ? exits[parents[j]] : j;
  }
  std::vector<int> column_seen_in(matrix.size(), -1);
  std::vector<int> panel_seen_in(block_count(matrix.size(), block_width), -1);
  for (int i = 0; i < matrix.size(); ++i) {
    for (Index p = matrix.starts[i]; p < matrix.starts[i + 1]; ++p) {
      for (int j = exits[matrix.columns[p]]; panel_of(j) < panel_of(i); j = exits[parents[j]]) {
        if (std::exchange(column_seen_in[j], i) == i) break;
        if (std::exchange(panel_seen_in[panel_of(j)], i) != i) visit(i, panel_of(j));
      }
    }
  }
}

}  // namespace

FactorPattern factor_pattern(const SparseMatrix& matrix) {
  const Index panels = block_count(matrix.size(), block_width);
  const std::vector<int> parents = elimination_tree(matrix);
  FactorPattern pattern;
  pattern.row_starts.resize(panels + 1);
  pattern.source_starts.resize(panels + 1);
  std::vector<int> last_source_of(panels, -1);
  for_each_panel_row(matrix, parents, [&](int i, int panel) {
    ++pattern.row_starts[panel + 1];
    if (std::exchange(last_source_of[panel], panel_of(i)) == panel_of(i)) return;
    ++pattern.source_starts[panel_of(i) + 1];
    pattern.sources.push_back(panel);
  });
  for (std::vector<Index>* starts : {&pattern.row_starts, &pattern.source_starts}) {
    std::partial_sum(starts->begin(), starts->end(), starts->begin());
  }

  std::vector<Index> next = pattern.row_starts;
  pattern.rows.resize(next.back());
  for_each_panel_row(matrix, parents, [&](int i, int panel) { pattern.rows[next[panel]++] = i; });
  return pattern;
}

}  // namespace taskdict
