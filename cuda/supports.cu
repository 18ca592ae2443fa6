#include "dictionary.hpp"
#include "operations.hpp"
#include "solver_launch.cuh"
#include "support_solve.cuh"

namespace taskdict::gpu {

void solve_on_supports(const Stream& stream, const Limits& limits, ConstView dictionary,
                       double lambda2, ConstView codes, View slopes) {
  const Columns columns(stream, dictionary);
  const RidgedGram gram(stream, columns, lambda2);
  for_each_chunk(limits, codes, slopes, [&](ConstView some_codes, View some_slopes) {
    const DeferredRows deferred(stream, some_codes.rows);
    const auto run = [&](auto kernel, const kernels::Rows& rows, Index capacity) {
      const SolverLaunch solve(stream, limits, "support_solve", kernel, rows,
                               kernels::support_solve_doubles(capacity));
      solve({gram.view(), gram.ridges()}, static_cast<int>(capacity), deferred.list(), some_codes,
            some_slopes);
    };
    const Index capacity = std::min(codes.cols, limits.shared_support);
    run(kernels::support_solve<Memory::shared>, all_rows(some_codes), capacity);
    if (capacity == codes.cols) return;
    run(kernels::support_solve<Memory::global>, deferred.rows(), codes.cols);
  });
}

}  // namespace taskdict::gpu
