// Launches for the solvers, whose warps each need a workspace.
#pragma once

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
        launch_(stream, name, kernel, useful_blocks(limits),
                {.shared_doubles = is_shared ? kernels::block_warps * warp_doubles : 0}),
        global_(stream, is_shared ? 0 : warps() * warp_doubles) {}

  Index warps() const { return launch_.warps(); }

  void operator()(Parameters... arguments) const {
    launch_({warp_doubles_, global_.data()}, rows_, arguments...);
  }

 private:
  static constexpr bool is_shared = memory == Memory::shared;

  Index useful_blocks(const Limits& limits) const {
    const Index blocks = blocks_for_rows(rows_.limit);
    const Index block_bytes = kernels::block_warps * warp_doubles_ * Index{sizeof(double)};
    return is_shared ? blocks : std::min(blocks, limits.workspace_bytes / block_bytes);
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

/// The rows of a chunk that one pass leaves for the next. Only the GPU learns their number, so the
/// second pass is launched whenever there could be any.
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

/// Calls `work` on matching slices of `input` and `output`.
void for_each_chunk(const Limits& limits, ConstView input, View output, const auto& work) {
  for (Index first = 0; first < input.rows; first += limits.chunk_rows) {
    const Index count = std::min(limits.chunk_rows, input.rows - first);
    work(input.slice(first, count), output.slice(first, count));
  }
}

}  // namespace taskdict::gpu
