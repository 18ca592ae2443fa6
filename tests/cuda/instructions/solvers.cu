// The two exact solvers on one warp, with plain arguments, for count.py to interpret.
#include "active_set.cuh"
#include "small_active_set.cuh"

using namespace taskdict;
using namespace taskdict::kernels;

// `tables` holds H, then the ridges, the inverse norms, and the correlations of each signal.
template <bool is_small>
__device__ void solve_all(const double* tables, float* codes, int atoms, int rows, double lambda) {
  const MatrixView<double> all{tables, atoms + 2 + rows, atoms};
  const ElasticNet net{{all.slice(0, atoms), all.row(atoms), all.row(atoms + 1)}, lambda};
  if constexpr (is_small) {
    SmallActiveSet solver(net, Arena(shared_memory()));
    for (int row = 0; row < rows; ++row) {
      if (solver.solve(all(atoms + 2 + row, lane()), 0, 128))
        codes[row * atoms + lane()] = static_cast<float>(solver.value());
    }
  } else {
    WarpActiveSet solver(net, Arena(shared_memory()), 72);
    for (int row = 0; row < rows; ++row)
      solver.solve(all.row(atoms + 2 + row), Start::cold, 100 * atoms, codes + row * atoms);
  }
}

extern "C" __global__ void small(const double* tables, float* codes, int atoms, int rows,
                                 double lambda) {
  solve_all<true>(tables, codes, atoms, rows, lambda);
}

extern "C" __global__ void general(const double* tables, float* codes, int atoms, int rows,
                                   double lambda) {
  solve_all<false>(tables, codes, atoms, rows, lambda);
}
