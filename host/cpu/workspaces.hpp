#pragma once

#include <memory>
#include <vector>

#include "core/parallel.hpp"

namespace taskdict::cpu {

/// Runs task(workspace, i) for each of `rows` rows, in parallel. Each thread makes its own
/// Workspace from `arguments` and keeps it. Results must not depend on what it was used for before.
template <class Workspace, class Task, class... Arguments>
void for_each_row(Index rows, const Task& task, const Arguments&... arguments) {
  const Index block = std::clamp<Index>(rows / 256, 8, 1024);
  std::vector<std::unique_ptr<Workspace>> workspaces(thread_count());
  parallel_blocks(rows, block, [&](Index first, Index count) {
    auto& workspace = workspaces[thread_index()];
    if (!workspace) workspace = std::make_unique<Workspace>(arguments...);
    for (Index i = first; i < first + count; ++i) task(*workspace, i);
  });
}

}  // namespace taskdict::cpu
