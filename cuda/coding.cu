#include "active_set.cuh"
#include "dictionary.hpp"
#include "ista.cuh"
#include "operations.hpp"
#include "small_active_set.cuh"
#include "solver_launch.cuh"
#include "step_size.cuh"

namespace taskdict::gpu {
namespace {

/// The passes over one batch of signals.
struct CodingPasses {
  const Stream& stream;
  const Limits& limits;
  kernels::ElasticNet net;
  ConstView signals;
  View codes;
  int* failures;

  /// A small support is found soonest by active-set steps alone, since each costs about as much as
  /// an iteration of FISTA. A large one would take a step for each atom, so FISTA goes first.
  void solve_exactly(Start start) const {
    const Index capacity = std::min(codes.cols, limits.shared_support);
    const DeferredRows deferred(stream, signals.rows);
    if (codes.cols <= std::min(limits.small_atoms, capacity)) {
      run_small_active_set(start, deferred.list());
      run_active_set<Memory::shared>(deferred.rows(), start, capacity, {});
      return;
    }
    run_active_set<Memory::shared>(all_rows(signals), start, capacity, deferred.list());
    if (capacity == codes.cols) return;
    run_ista(deferred.rows(), {.start = Start::warm, .iterations = limits.approach_iterations});
    run_active_set<Memory::global>(deferred.rows(), Start::warm, codes.cols, {});
  }

  void run_small_active_set(Start start, const kernels::RowList& deferred) const {
    const Index doubles = kernels::block_warps * kernels::Tableau::doubles(codes.cols);
    const Launch launch(stream, "small_active_set", kernels::small_active_set,
                        blocks_for_rows(codes.rows), {.shared_doubles = doubles});
    launch(net, start, static_cast<int>(limits.small_steps), deferred, signals, codes);
  }

  template <Memory memory>
  void run_active_set(const kernels::LaunchRows& rows, Start start, Index capacity,
                      const kernels::RowList& deferred) const {
    const SolverLaunch active_set(stream, limits, "active_set", kernels::active_set<memory>, rows,
                                  kernels::WarpActiveSet::doubles(capacity));
    const DeviceBuffer<double> correlations(stream, active_set.warps() * codes.cols);
    const kernels::ActiveSetPass pass{.start = start,
                                      .capacity = static_cast<int>(capacity),
                                      .steps = limits.steps_an_atom * codes.cols,
                                      .correlations = {codes.cols, correlations.data()},
                                      .deferred = deferred,
                                      .failures = failures};
    active_set(net, pass, signals, codes);
  }

  void run_ista(const kernels::LaunchRows& rows, kernels::IstaPass pass) const {
    const DeviceBuffer<double> step(stream, 1);
    find_step_size(rows, step.data());
    pass.step = step.data();
    const Index doubles = kernels::Ista::doubles(codes.cols);
    const auto run = [&](auto kernel) {
      const SolverLaunch ista(stream, limits, "ista", kernel, rows, doubles);
      ista(net, pass, signals, codes);
    };
    if (kernels::block_warps * doubles <= shared_doubles_limit) {
      run(kernels::ista<Memory::shared>);
    } else {
      run(kernels::ista<Memory::global>);
    }
  }

  void find_step_size(const kernels::LaunchRows& rows, double* step) const {
    const DeviceBuffer<double> vectors(stream, 2 * codes.cols);
    const BlockShape block{kernels::step_size_warps * kernels::warp_size, kernels::step_size_warps};
    const Launch step_size(stream, "step_size", kernels::step_size, 1, block);
    step_size(rows, net.hessian.matrix, {vectors.data(), 2, codes.cols}, step);
  }
};

}  // namespace

void code(const Stream& stream, const Limits& limits, ConstView signals, ConstView dictionary,
          const CodingOptions& options, Start start, View codes, int* failures) {
  const DictionaryTables tables(stream, dictionary, options.lambda2);
  const kernels::ElasticNet net{
      tables.columns(), {tables.hessian(), tables.ridges()}, options.lambda, options.nonnegative};
  for_each_chunk(limits, signals, codes, [&](ConstView some_signals, View some_codes) {
    const CodingPasses coder{stream, limits, net, some_signals, some_codes, failures};
    if (options.solver == Solver::exact) {
      coder.solve_exactly(start);
    } else {
      coder.run_ista(all_rows(some_signals), {.start = start,
                                              .accelerated = options.solver == Solver::fista,
                                              .iterations = options.iterations,
                                              .tolerance = options.tolerance});
    }
  });
}

}  // namespace taskdict::gpu
