#include "geometry/ldlt.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

namespace taskdict {
namespace {

/// Lists the entries of a square pattern the other way round, in rising order.
void transpose(const std::vector<Index>& starts, const std::vector<int>& indices,
               std::vector<Index>& new_starts, std::vector<int>& new_indices) {
  new_starts.assign(starts.size(), 0);
  for (const int index : indices) ++new_starts[index + 1];
  std::partial_sum(new_starts.begin(), new_starts.end(), new_starts.begin());
  new_indices.resize(indices.size());
  std::vector<Index> next = new_starts;
  for (int line = 0; line + 1 < std::ssize(starts); ++line) {
    for (Index p = starts[line]; p < starts[line + 1]; ++p) new_indices[next[indices[p]]++] = line;
  }
}

}  // namespace

FactorPattern::FactorPattern(const SparseMatrix& matrix) : row_starts{0} {
  // Row i of F has an entry wherever a path in the elimination tree leads from one of A's up to i.
  std::vector<int> parents(matrix.size(), -1);
  std::vector<int> last_seen_in(matrix.size(), -1);
  for (int i = 0; i < matrix.size(); ++i) {
    for (Index p = matrix.starts[i]; p < matrix.starts[i + 1]; ++p) {
      for (int j = matrix.columns[p]; j < i && last_seen_in[j] != i; j = parents[j]) {
        if (parents[j] < 0) parents[j] = i;
        last_seen_in[j] = i;
        columns.push_back(j);
      }
    }
    row_starts.push_back(std::ssize(columns));
  }
  transpose(row_starts, columns, column_starts, rows);
  transpose(column_starts, rows, row_starts, columns);
}

ShiftedFactors::ShiftedFactors(const SparseMatrix& matrix, const FactorPattern& pattern,
                               double shift)
    : pattern_(pattern), shift_(shift), values_(pattern.rows.size()), pivots_(matrix.size()) {
  // Row i of FD solves a triangular system in the rows of F above it.
  std::vector<double> row(size());
  std::vector<Index> column_ends = pattern.column_starts;
  for (Index i = 0; i < size(); ++i) {
    for (Index p = matrix.starts[i]; p < matrix.starts[i + 1]; ++p) {
      if (matrix.columns[p] <= i) row[matrix.columns[p]] = matrix.values[p];
    }
    double pivot = std::exchange(row[i], 0) - shift;
    for (Index q = pattern.row_starts[i]; q < pattern.row_starts[i + 1]; ++q) {
      const int j = pattern.columns[q];
      const double entry = std::exchange(row[j], 0);
      const Index end = column_ends[j]++;
      for (Index p = pattern.column_starts[j]; p < end; ++p) {
        row[pattern.rows[p]] -= values_[p] * entry;
      }
      values_[end] = entry / pivots_[j];
      pivot -= values_[end] * entry;
    }
    pivots_[i] = pivot != 0 ? pivot : std::numeric_limits<double>::epsilon() * shift;
  }
}

Index ShiftedFactors::eigenvalues_below_shift() const {
  return std::ranges::count_if(pivots_, [](double pivot) { return pivot < 0; });
}

void ShiftedFactors::solve(Block x) const {
  solve_factored(pattern_.column_starts.data(), pattern_.rows.data(), values_.data(),
                 pivots_.data(), x);
}

}  // namespace taskdict
