#include <numeric>
#include <span>
#include <vector>

#include "backend/cpu/operations.hpp"
#include "core/parallel.hpp"
#include "linalg/vectors.hpp"

namespace taskdict::cpu {

void draw_rows(ConstView rows, const float* points, View drawn) {
  std::vector<double> ends(rows.rows);
  parallel_blocks(rows.rows, 256, [&](Index first, Index count) {
    for (Index i = first; i < first + count; ++i)
      ends[i] = squared_norm(std::span(rows.row(i), rows.cols));
  });
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  for (Index j = 0; j < drawn.rows; ++j) {
    const Index row = std::ranges::upper_bound(ends, points[j] * ends.back()) - ends.begin();
    std::copy_n(rows.row(std::min(row, rows.rows - 1)), rows.cols, drawn.row(j));
  }
}

}  // namespace taskdict::cpu
