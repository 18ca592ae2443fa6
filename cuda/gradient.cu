#include "dictionary.hpp"
#include "operations.hpp"
#include "small_gradient.cuh"
#include "solver_launch.cuh"
#include "support_solve.cuh"

namespace taskdict::gpu {
namespace {

/// The two ways from the slopes of the sums to the gradient.
struct Propagator {
  const Stream& stream;
  const Limits& limits;
  kernels::Hessian hessian;
  const Forward& forward;
  ConstView sum_slopes;
  View signal_slopes;

  /// As many warps as have room for their sums in a block, which may be none.
  Index fused_warps() const {
    if (forward.dictionary.rows > limits.small_atoms) return 0;
    const Index doubles = kernels::GradientSum::doubles(forward.dictionary);
    return std::min<Index>(kernels::block_warps, shared_doubles_limit / doubles);
  }

  void in_one_pass(View gradient) const {
    const Index count = count_parts(forward.codes.rows, gradient.size());
    const DeviceBuffer<double> values(stream, count * gradient.size());
    const MatrixSpan<double> parts{values.data(), count, gradient.size()};
    const Index warps = fused_warps();
    const Launch launch(stream, "small_gradient", kernels::small_gradient, divide_up(count, warps),
                        {static_cast<int>(warps * kernels::warp_size),
                         warps * kernels::GradientSum::doubles(forward.dictionary)});
    launch(hessian, forward, sum_slopes, parts, signal_slopes);
    sum_parts(stream, parts, {gradient.data, 1, gradient.size()});
  }

  /// βᵀ(X − ZD) − ZᵀβD = βᵀX − (βᵀZ)D − (βᵀZ)ᵀD, with β for a chunk of the rows at a time.
  void by_products(const Blas& blas, View gradient) const {
    const auto [codes, rows, atoms] = forward.codes;
    const Index chunk = std::clamp<Index>(limits.chunk_entries / atoms, 1, rows);
    const DeviceBuffer<float> values(stream, (atoms + chunk) * atoms);
    const View beta_codes{values.data(), atoms, atoms};
    for (Index first = 0; first < rows; first += chunk) {
      const View betas{beta_codes.row(atoms), std::min(chunk, rows - first), atoms};
      solve_on_supports(first, betas);
      const Product sum{.a = Transpose::yes, .keep = first == 0 ? 0.0F : 1.0F};
      blas.multiply(betas, forward.signals.slice(first, betas.rows), sum, betas.rows, gradient);
      blas.multiply(betas, forward.codes.slice(first, betas.rows), sum, betas.rows, beta_codes);
      if (signal_slopes.rows == 0) continue;
      blas.multiply(betas, forward.dictionary, {}, atoms, signal_slopes.slice(first, betas.rows));
    }
    for (const Transpose transpose : {Transpose::no, Transpose::yes}) {
      blas.multiply(beta_codes, forward.dictionary, {.a = transpose, .scale = -1, .keep = 1}, atoms,
                    gradient);
    }
  }

  void solve_on_supports(Index first, View betas) const {
    const auto pass = [&](auto kernel, const kernels::LaunchRows& rows, Index capacity,
                          const kernels::RowList& deferred) {
      const SolverLaunch solve(stream, limits, "support_solve", kernel, rows,
                               kernels::support_solve_doubles(capacity));
      solve(hessian, {first, static_cast<int>(capacity), deferred}, forward, sum_slopes, betas);
    };
    with_growing_room(stream, limits, betas.cols, all_rows(betas),
                      kernels::support_solve<Memory::shared>,
                      kernels::support_solve<Memory::global>, pass);
  }
};

}  // namespace

void back_propagate(const Stream& stream, const Blas& blas, const Limits& limits,
                    const Forward& forward, ConstView sum_slopes, View gradient,
                    View signal_slopes) {
  const DictionaryTables tables(stream, blas, forward.dictionary, forward.lambda2, true);
  const Propagator propagator{
      stream,  limits,     {tables.hessian(), tables.ridges(), tables.inverse_norms()},
      forward, sum_slopes, signal_slopes};
  if (propagator.fused_warps() > 0) {
    propagator.in_one_pass(gradient);
  } else {
    propagator.by_products(blas, gradient);
  }
}

}  // namespace taskdict::gpu
