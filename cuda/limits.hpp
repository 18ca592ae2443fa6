#pragma once

#include "contract/matrix_view.hpp"

namespace taskdict::gpu {

/// Where the back end changes path. Tests lower these to reach every path with small inputs.
struct Limits {
  /// The largest dictionary that is solved with a lane for each atom, which is at most 32.
  Index small_atoms = 32;
  /// Active-set steps in such a dictionary, before a signal is left to the general solver.
  Index small_steps = 128;
  /// The largest support that is solved in shared memory with four warps in a block, and with two.
  Index shared_support = 32;
  Index wide_support = 72;
  /// The largest H that is stored for the exact solver, unless a quarter of the GPU's memory is
  /// less.
  Index hessian_bytes = Index{4} << 30;
  /// Without H, the largest support that the first rounds have room for.
  Index round_support = 96;
  /// Rows in one launch, which bounds the list of deferred rows.
  Index chunk_rows = Index{1} << 20;
  /// The workspace of a launch in global memory, unless a single warp needs more; and as much again
  /// for the signals, correlations and codes of a chunk.
  Index workspace_bytes = Index{512} << 20;
  /// Entries of β, or of a network's layers, that a call holds at once, unless a single row has
  /// more.
  Index chunk_entries = Index{1} << 24;
  /// Pinned memory for uploads and downloads.
  Index staging_bytes = Index{16} << 20;
  /// A signal has failed to converge after this many active-set steps for each atom.
  Index steps_an_atom = 100;
};

}  // namespace taskdict::gpu
