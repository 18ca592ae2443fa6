#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "core/parallel.hpp"

namespace taskdict::cpu {

/// A Workspace for each thread, made from the arguments, which must outlive this, when the thread
/// first asks. Results must not depend on what a workspace was used for before.
template <class Workspace>
class Workspaces {
 public:
  template <class... Arguments>
  explicit Workspaces(const Arguments&... arguments)
      : make_([&arguments...] { return std::make_unique<Workspace>(arguments...); }),
        made_(thread_count()) {}

  Workspace& own() {
    std::unique_ptr<Workspace>& workspace = made_[thread_index()];
    if (!workspace) workspace = make_();
    return *workspace;
  }

 private:
  std::function<std::unique_ptr<Workspace>()> make_;
  std::vector<std::unique_ptr<Workspace>> made_;
};

/// Runs task(workspace, i) for each of `rows` rows, in parallel.
template <class Workspace, class Task, class... Arguments>
void for_each_row(Index rows, const Task& task, const Arguments&... arguments) {
  Workspaces<Workspace> workspaces(arguments...);
  parallel_blocks(rows, std::clamp<Index>(rows / 256, 8, 1024), [&](Index first, Index count) {
    Workspace& workspace = workspaces.own();
    for (Index i = first; i < first + count; ++i) task(workspace, i);
  });
}

}  // namespace taskdict::cpu
