#pragma once

#include "core/checkpoint.hpp"
#include "core/communicator.hpp"

namespace taskdict {

/// Rank 0's checkpoint, as every rank sees it. All call `recall` and `is_due` together, and get
/// the same answers. Only rank 0's snapshots are kept, so they must be whole, and then serve any
/// number of ranks.
class SharedCheckpoint final : public Checkpoint {
 public:
  /// The other ranks give `no_checkpoint()`.
  SharedCheckpoint(Checkpoint& kept, Communicator& ranks) : kept_(kept), ranks_(ranks) {}

  std::optional<Snapshot> recall(std::string_view stage) override;
  void keep(std::string_view stage, const Snapshot& snapshot) override;
  bool is_due() override;

 private:
  Checkpoint& kept_;
  Communicator& ranks_;
};

}  // namespace taskdict
