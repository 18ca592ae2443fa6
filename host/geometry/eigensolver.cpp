// With A = M^(−½)·L·M^(−½) and x = M^½·φ, the problem is Ax = λx, one component at a time.
#include "geometry/eigensolver.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <stdexcept>
#include <tuple>

#include "geometry/ldlt.hpp"
#include "geometry/slicing.hpp"

namespace taskdict {
namespace {

/// Rows, beyond which a dense solve takes too long even as a last resort.
constexpr Index dense_limit = 4000;

/// The lowest `count`, from all those of (A + τI)⁻¹. In A itself a sliver's huge entries would
/// drown the low eigenvalues.
Eigenpairs inverted_eigenpairs(const SparseMatrix& matrix, Index count, double tau) {
  const Index size = matrix.size();
  const FactorPattern pattern = factor_pattern(matrix);
  const ShiftedFactors factors(matrix, pattern, -tau);
  Matrix<double> inverse(size, size);
  for (Index first = 0; first < size; first += block_width) {
    const Index width = std::min(block_width, size - first);
    std::vector<BlockRow> block(size);
    for (Index j = 0; j < width; ++j) block[first + j][j] = 1;
    factors.solve(block);
    for (Index i = 0; i < size; ++i) std::copy_n(block[i].begin(), width, &inverse(i, first));
  }

  const Eigenpairs all = dense_eigenpairs(std::move(inverse));
  const double resolution = 1e-16 * all.values.back();
  std::vector<double> values;
  std::vector<Index> rows;
  for (Index row = size - 1; row >= size - count; --row) {
    values.push_back(1 / std::max(all.values[row], resolution) - tau);
    rows.push_back(row);
  }
  return {std::move(values), all.vectors.select_rows(rows)};
}

Eigenpairs connected_eigenpairs(const SparseMatrix& matrix, Index count, double area) {
  const double spacing = 4 * std::numbers::pi / area;  // Weyl's law
  // In a smaller matrix Lanczos is the slower, and short of room for its basis.
  if (matrix.size() >= 300 + 3 * count / 2) {
    if (auto pairs = sliced_eigenpairs(matrix, count, spacing)) return std::move(*pairs);
    if (matrix.size() > dense_limit) {
      throw std::runtime_error("the eigenpairs failed their checks of count and residual");
    }
  }
  return inverted_eigenpairs(matrix, count, spacing * static_cast<double>(count));
}

/// `places` gives each vertex's position in its component's list.
Eigenpairs component_eigenpairs(const Laplacian& laplacian, std::span<const int> vertices,
                                std::span<const int> places, Index count) {
  const auto& [stiffness, areas] = laplacian;
  SparseMatrix matrix;
  std::vector<double> scales;
  double area = 0;
  for (const int i : vertices) {
    for (Index p = stiffness.starts[i]; p < stiffness.starts[i + 1]; ++p) {
      const int j = stiffness.columns[p];
      matrix.columns.push_back(places[j]);
      matrix.values.push_back(stiffness.values[p] / (std::sqrt(areas[i]) * std::sqrt(areas[j])));
    }
    matrix.starts.push_back(std::ssize(matrix.columns));
    scales.push_back(1 / std::sqrt(areas[i]));
    area += areas[i];
  }

  count = std::min(count, matrix.size());
  Eigenpairs pairs = connected_eigenpairs(matrix, count, area);
  for (Index row = 0; row < count; ++row) {
    pairs.values[row] = std::max(pairs.values[row], 0.0);
    for (Index i = 0; i < matrix.size(); ++i) pairs.vectors(row, i) *= scales[i];
  }
  // Long heat times would magnify any rounding in the constant eigenpair.
  pairs.values[0] = 0;
  std::ranges::fill(pairs.vectors.row(0), 1 / std::sqrt(area));
  return pairs;
}

}  // namespace

Eigenpairs lowest_eigenpairs(const Laplacian& laplacian, Index count) {
  const Index size = laplacian.stiffness.size();
  count = std::min(count, size);
  if (count <= 0) return {{}, Matrix<double>(0, size)};
  const auto components =
      split_components(laplacian.stiffness, fill_reducing_order(laplacian.stiffness));

  std::vector<int> places(size);
  std::vector<Eigenpairs> parts;
  std::vector<std::tuple<double, Index, Index>> candidates;  // Eigenvalue, part, row.
  for (const std::vector<int>& vertices : components) {
    for (int place = 0; place < std::ssize(vertices); ++place) places[vertices[place]] = place;
    parts.push_back(component_eigenpairs(laplacian, vertices, places, count));
    for (Index row = 0; const double value : parts.back().values) {
      candidates.emplace_back(value, std::ssize(parts) - 1, row++);
    }
  }

  std::ranges::sort(candidates);
  Eigenpairs result = {std::vector<double>(count), Matrix<double>(count, size)};
  for (Index i = 0; i < count; ++i) {
    const auto [value, part, row] = candidates[i];
    result.values[i] = value;
    for (Index place = 0; const int vertex : components[part]) {
      result.vectors(i, vertex) = parts[part].vectors(row, place++);
    }
  }
  return result;
}

}  // namespace taskdict
