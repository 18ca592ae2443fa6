#pragma once

#include "parts/factor.cuh"

namespace taskdict::kernels {

constexpr Index support_solve_doubles(Index capacity) {
  return Support::doubles(capacity) + Factor::doubles(capacity);
}

/// Replaces each row g of `slopes` by β, with β_Λ = H_ΛΛ⁻¹g_Λ on the support of that row's code.
/// Rows with more than `capacity` atoms are left as they are, and go to `deferred`.
template <Memory memory>
__global__ void __launch_bounds__(block_size, solver_blocks<memory>)
    support_solve(Workspace<memory> workspace, Rows rows, Hessian hessian, int capacity,
                  RowList deferred, ConstView codes, View slopes) {
  Arena arena(workspace.slice());
  Support support(arena, capacity);
  Factor factor(hessian, arena, capacity);
  for (Index item = warp_in_grid(); item < rows.count(); item += warps_in_grid()) {
    const Index row = rows[item];
    if (!support.gather(codes.row(row), hessian.atoms())) {
      deferred.add(row);
      continue;
    }
    for (int i = lane(); i < support.size; i += warp_size) {
      support.values[i] = slopes(row, support.atoms[i]);
    }
    factor.reset(support);
    factor.solve(support.values);
    support.scatter(slopes.row(row), hessian.atoms());
  }
}

}  // namespace taskdict::kernels
