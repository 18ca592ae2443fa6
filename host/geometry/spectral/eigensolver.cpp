// With A = M^(−½)·L·M^(−½) and x = M^½·φ, the problem is Ax = λx, one component at a time.
#include "geometry/spectral/eigensolver.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <stdexcept>
#include <tuple>

#include "core/parallel.hpp"
#include "geometry/spectral/slicing.hpp"

namespace taskdict {
namespace {

/// Rows, beyond which a dense solve takes too long even as a last resort.
constexpr Index dense_limit = 4000;

/// A connected part of the surface. Its vertices keep their order in φ, but not in A and x.
struct Component {
  SparseMatrix matrix;         ///< A, in a fill-reducing order.
  std::vector<int> vertices;   ///< Rising.
  std::vector<int> rows;       ///< Each vertex's row in A.
  std::vector<double> scales;  ///< Each vertex's entry in M^(−½).
  double area = 0;
};

std::vector<Component> ordered_components(const Laplacian& laplacian) {
  const auto& [stiffness, areas] = laplacian;
  const auto members = split_components(stiffness, fill_reducing_order(stiffness));
  std::vector<int> rows(stiffness.size());
  std::vector<double> scales(stiffness.size());
  std::vector<Component*> owners(stiffness.size());
  std::vector<Component> components(members.size());
  for (Index part = 0; part < std::ssize(members); ++part) {
    for (int row = 0; const int vertex : members[part]) {
      rows[vertex] = row++;
      owners[vertex] = &components[part];
    }
  }
  for (int vertex = 0; vertex < stiffness.size(); ++vertex) {
    Component& owner = *owners[vertex];
    owner.vertices.push_back(vertex);
    owner.rows.push_back(rows[vertex]);
    owner.scales.push_back(scales[vertex] = 1 / std::sqrt(areas[vertex]));
    owner.area += areas[vertex];
  }
  for (Index part = 0; part < std::ssize(members); ++part) {
    SparseMatrix& matrix = components[part].matrix;
    for (const int i : members[part]) {
      for (Index p = stiffness.starts[i]; p < stiffness.starts[i + 1]; ++p) {
        const int j = stiffness.columns[p];
        matrix.columns.push_back(rows[j]);
        matrix.values.push_back(stiffness.values[p] * (scales[i] * scales[j]));
      }
      matrix.starts.push_back(std::ssize(matrix.columns));
    }
  }
  return components;
}

Eigenpairs zero_pairs(Index count, Index size) {
  std::vector<double> entries;
  entries.reserve(count * size);
  prefer_huge_pages(entries.data(), count * size * sizeof(double));
  entries.resize(count * size);
  return {std::vector<double>(count), Matrix<double>(count, size, std::move(entries))};
}

/// Writes a slice in rising order from row `first` on, as far as the result has room.
void store_slice(const Component& component, const BlockedPairs& slice, Index first,
                 Eigenpairs& result) {
  std::vector<Index> order = numbers_between(0, std::ssize(slice.values));
  std::ranges::sort(order, {}, [&](Index pair) { return slice.values[pair]; });
  order.resize(std::min(order.size(), result.values.size() - first));
  for (Index row = first; const Index pair : order) {
    const ConstBlock x = slice.vectors.blocks()[pair / block_width];
    const std::span<double> phi = result.vectors.row(row);
    for (Index i = 0; i < std::ssize(phi); ++i) {
      phi[i] = component.scales[i] * x[component.rows[i]][pair % block_width];
    }
    result.values[row++] = slice.values[pair];
  }
}

/// From all eigenpairs of (A + τI)⁻¹. In A itself a sliver's huge entries would drown the low ones.
void solve_densely(const Component& component, const FactorPattern& pattern, double tau,
                   Eigenpairs& result) {
  const Index size = component.matrix.size();
  const ShiftedFactors factors(component.matrix, pattern, -tau);
  Matrix<double> inverse(size, size);
  for (Index first = 0; first < size; first += block_width) {
    const Index width = std::min(block_width, size - first);
    std::vector<BlockRow> block(factors.length());
    for (Index j = 0; j < width; ++j) block[first + j][j] = 1;
    factors.solve(block);
    for (Index i = 0; i < size; ++i) std::copy_n(block[i].begin(), width, &inverse(i, first));
  }

  const Eigenpairs all = dense_eigenpairs(std::move(inverse));
  const double resolution = 1e-16 * all.values.back();
  for (Index row = 0; row < result.vectors.rows(); ++row) {
    const Index pair = size - 1 - row;
    result.values[row] = 1 / std::max(all.values[pair], resolution) - tau;
    for (Index i = 0; i < size; ++i) {
      result.vectors(row, i) = component.scales[i] * all.vectors(pair, component.rows[i]);
    }
  }
}

Eigenpairs component_eigenpairs(const Component& component, Index count) {
  const Index size = component.matrix.size();
  count = std::min(count, size);
  FactorPattern pattern;
  Eigenpairs pairs;
  parallel_for(2, [&](Index task) {
    if (task == 0) pattern = factor_pattern(component.matrix);
    if (task == 1) pairs = zero_pairs(count, size);
  });

  const double spacing = 4 * std::numbers::pi / component.area;  // Weyl's law
  const auto store = [&](const BlockedPairs& slice, Index first) {
    store_slice(component, slice, first, pairs);
  };
  // In a smaller matrix Lanczos is the slower, and short of room for its basis.
  const bool is_small = size < 300 + 3 * count / 2;
  if (is_small || !solve_in_slices(component.matrix, pattern, count, spacing, store)) {
    if (!is_small && size > dense_limit) {
      throw std::runtime_error("the eigenpairs failed their checks of count and residual");
    }
    solve_densely(component, pattern, spacing * static_cast<double>(count), pairs);
  }

  for (double& value : pairs.values) value = std::max(value, 0.0);
  // Long heat times would magnify any rounding in the constant eigenpair.
  pairs.values[0] = 0;
  std::ranges::fill(pairs.vectors.row(0), 1 / std::sqrt(component.area));
  return pairs;
}

}  // namespace

Eigenpairs lowest_eigenpairs(const Laplacian& laplacian, Index count) {
  const Index size = laplacian.stiffness.size();
  count = std::min(count, size);
  if (count <= 0) return {{}, Matrix<double>(0, size)};
  const std::vector<Component> components = ordered_components(laplacian);
  if (components.size() == 1) return component_eigenpairs(components[0], count);

  std::vector<Eigenpairs> parts;
  std::vector<std::tuple<double, Index, Index>> candidates;  // Eigenvalue, part, row.
  for (const Component& component : components) {
    parts.push_back(component_eigenpairs(component, count));
    for (Index row = 0; const double value : parts.back().values) {
      candidates.emplace_back(value, std::ssize(parts) - 1, row++);
    }
  }

  std::ranges::sort(candidates);
  Eigenpairs result = zero_pairs(count, size);
  for (Index i = 0; i < count; ++i) {
    const auto [value, part, row] = candidates[i];
    result.values[i] = value;
    for (Index place = 0; const int vertex : components[part].vertices) {
      result.vectors(i, vertex) = parts[part].vectors(row, place++);
    }
  }
  return result;
}

}  // namespace taskdict
