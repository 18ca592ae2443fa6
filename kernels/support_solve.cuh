#pragma once

#include "parts/factor.cuh"
#include "parts/pooling.cuh"

namespace taskdict::kernels {

constexpr Index support_solve_doubles(Index capacity) {
  return Support::doubles(capacity) + Factor::doubles(capacity);
}

struct SupportSolvePass {
  Index first = 0;   ///< The row of the batch that is row 0 of the launch.
  int capacity = 0;  ///< Atoms in a support.
  RowList deferred;  ///< Receives the rows that need more than `capacity`.
};

/// Writes each row's β, with β_Λ = H_ΛΛ⁻¹(∂ℓ/∂z)_Λ on the support of its code.
template <Memory memory>
__global__ void __launch_bounds__(block_size, solver_blocks<memory>)
    support_solve(Workspace<memory> workspace, LaunchRows rows, Hessian hessian,
                  SupportSolvePass pass, Forward forward, ConstView sum_slopes, View betas) {
  Arena arena(workspace.slice());
  Support support(arena, pass.capacity);
  Factor factor(hessian, arena, pass.capacity);
  for (Index item = warp_in_grid(); item < rows.count(); item += warps_in_grid()) {
    const Index row = pass.first + rows[item];
    if (!support.gather(forward.codes.row(row), hessian.atoms())) {
      pass.deferred.add(row - pass.first);
      continue;
    }
    const float* slopes = sum_slopes.row(segment_of(forward.segments, row));
    for (int i = lane(); i < support.size; i += warp_size) {
      const auto code = static_cast<float>(support.values[i]);
      support.values[i] = code_slope(forward, row, code, slopes[support.atoms[i]]);
    }
    factor.reset(support);
    factor.solve(support.values);
    support.scatter(betas.row(row - pass.first), hessian.atoms());
  }
}

}  // namespace taskdict::kernels
