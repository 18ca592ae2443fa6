#include "geometry/ldlt.hpp"

#include <algorithm>
#include <numeric>

namespace taskdict {
namespace {

/// Calls visit(i, j) for the entries of F, row by row. Row i has one wherever a path in the
/// elimination tree leads from one of A's up to i.
template <class Visit>
void for_each_entry(const SparseMatrix& matrix, const Visit& visit) {
  std::vector<int> parents(matrix.size(), -1);
  std::vector<int> last_seen_in(matrix.size(), -1);
  for (int i = 0; i < matrix.size(); ++i) {
    for (Index p = matrix.starts[i]; p < matrix.starts[i + 1]; ++p) {
      for (int j = matrix.columns[p]; j < i && last_seen_in[j] != i; j = parents[j]) {
        if (parents[j] < 0) parents[j] = i;
        last_seen_in[j] = i;
        visit(i, j);
      }
    }
  }
}

/// Calls visit(band, j) for the bands that each column j has an entry in, column by column.
template <class Visit>
void for_each_band(const FactorPattern& pattern, const Visit& visit) {
  for (int j = 0; j + 1 < std::ssize(pattern.column_starts); ++j) {
    Index band = j / block_width;
    visit(band, j);
    for (Index p = pattern.column_starts[j]; p < pattern.column_starts[j + 1]; ++p) {
      if (pattern.rows[p] / block_width != band) visit(band = pattern.rows[p] / block_width, j);
    }
  }
}

}  // namespace

FactorPattern factor_pattern(const SparseMatrix& matrix) {
  FactorPattern pattern;
  std::vector<Index> next(matrix.size() + 1);
  for_each_entry(matrix, [&](int, int j) { ++next[j + 1]; });
  std::partial_sum(next.begin(), next.end(), next.begin());
  pattern.column_starts = next;
  pattern.rows.resize(next.back());
  for_each_entry(matrix, [&](int i, int j) { pattern.rows[next[j]++] = i; });

  next.assign(matrix.size() / block_width + 2, 0);
  for_each_band(pattern, [&](Index band, int) { ++next[band + 1]; });
  std::partial_sum(next.begin(), next.end(), next.begin());
  pattern.band_starts = next;
  pattern.columns.resize(next.back());
  for_each_band(pattern, [&](Index band, int j) { pattern.columns[next[band]++] = j; });
  return pattern;
}

ShiftedFactors::ShiftedFactors(const SparseMatrix& matrix, const FactorPattern& pattern,
                               double shift)
    : pattern_(pattern), shift_(shift), values_(pattern.rows.size()), pivots_(matrix.size()) {
  factorise(matrix, shift, pattern, values_, pivots_);
}

Index ShiftedFactors::eigenvalues_below_shift() const {
  return std::ranges::count_if(pivots_, [](double pivot) { return pivot < 0; });
}

void ShiftedFactors::solve(Block x) const {
  solve_factored(pattern_, values_, pivots_, x);
}

}  // namespace taskdict
