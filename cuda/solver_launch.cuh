// Launches for the solvers, whose warps each need a workspace.
#pragma once

#include <functional>
#include <optional>

#include "launch.cuh"
#include "limits.hpp"
#include "parts/batch.cuh"

namespace taskdict::gpu {

using kernels::Memory;

/// A kernel whose first two parameters are a workspace and the rows to work on.
template <Memory memory, class... Parameters>
class SolverLaunch {
 public:
  using Kernel = void (*)(kernels::Workspace<memory>, kernels::LaunchRows, Parameters...);

  SolverLaunch(const Stream& stream, const Limits& limits, const char* name, Kernel kernel,
               const kernels::LaunchRows& rows, Index warp_doubles)
      : rows_(rows),
        warp_doubles_(warp_doubles),
        launch_(stream, name, kernel, useful_warps(limits) / block_warps(limits), block(limits)),
        global_(stream, is_shared ? 0 : warps() * warp_doubles) {}

  Index warps() const { return launch_.warps(); }

  void operator()(Parameters... arguments) const {
    launch_({warp_doubles_, global_.data()}, rows_, arguments...);
  }

 private:
  static constexpr bool is_shared = memory == Memory::shared;

  Index useful_warps(const Limits& limits) const {
    if (is_shared) return blocks_for_rows(rows_.limit) * kernels::block_warps;
    const Index fitting = limits.workspace_bytes / (warp_doubles_ * Index{sizeof(double)});
    return std::clamp<Index>(fitting, 1, rows_.limit);
  }

  Index block_warps(const Limits& limits) const {
    const Index most = is_shared ? shared_doubles_limit / warp_doubles_ : useful_warps(limits);
    return std::min<Index>(kernels::block_warps, most);
  }

  BlockShape block(const Limits& limits) const {
    const Index count = block_warps(limits);
    return {static_cast<int>(count * kernels::warp_size), is_shared ? count * warp_doubles_ : 0};
  }

  kernels::LaunchRows rows_;
  Index warp_doubles_;
  Launch<kernels::Workspace<memory>, kernels::LaunchRows, Parameters...> launch_;
  DeviceBuffer<double> global_;
};

template <Memory memory, class... Parameters>
SolverLaunch(const Stream&, const Limits&, const char*,
             void (*)(kernels::Workspace<memory>, kernels::LaunchRows, Parameters...),
             const kernels::LaunchRows&, Index) -> SolverLaunch<memory, Parameters...>;

/// The rows of a chunk that one pass leaves for the next.
class DeferredRows {
 public:
  DeferredRows(const Stream& stream, Index limit) : limit_(limit), values_(stream, limit + 1) {
    stream.clear(list().count, sizeof(int));
  }

  kernels::RowList list() const { return {values_.data(), values_.data() + limit_}; }
  kernels::LaunchRows rows() const { return {limit_, list()}; }

 private:
  Index limit_;
  DeviceBuffer<int> values_;
};

inline kernels::LaunchRows all_rows(ConstView matrix) {
  return {matrix.rows, {}};
}

/// Calls pass(kernel, rows, capacity, deferred) with room for ever larger supports, each time on
/// the rows that the last pass deferred. Those in shared memory cost little and are always
/// launched. For one in global memory the host first waits to learn whether any row needs it, after
/// calling `meanwhile` unless that is empty.
template <class Shared, class Global, class Pass>
void with_growing_room(const Stream& stream, const Limits& limits, Index atoms,
                       kernels::LaunchRows rows, Shared in_shared, Global in_global,
                       const Pass& pass, const std::function<void()>& meanwhile = {}) {
  std::optional<DeferredRows> lists[2];
  Index capacity = 0;
  for (int turn = 0; capacity < atoms; ++turn) {
    if (turn >= 2) {
      if (meanwhile) meanwhile();
      rows.limit = stream.fetch(rows.list.count);
      if (rows.limit == 0) return;
    }
    const Index wanted = turn == 0   ? limits.shared_support
                         : turn == 1 ? limits.wide_support
                                     : 3 * capacity;
    capacity = std::min(atoms, wanted);
    std::optional<DeferredRows>& deferred = lists[turn % 2];
    deferred.reset();
    if (capacity < atoms) deferred.emplace(stream, rows.limit);
    const kernels::RowList list = deferred ? deferred->list() : kernels::RowList();
    if (turn < 2) {
      pass(in_shared, rows, capacity, list);
    } else {
      pass(in_global, rows, capacity, list);
    }
    rows.list = list;
  }
}

}  // namespace taskdict::gpu
