// The processes that mpirun or srun started together.
#pragma once

#include <exception>
#include <memory>

#include "core/communicator.hpp"

namespace taskdict {

/// This base is a process that was started alone.
class Cluster : public Communicator {
 public:
  /// The ranks that may run on this one's cores, with itself.
  virtual Index sharing_cores() const { return 1; }

  /// Every rank's last call, with the error that ended its work, if one did. The others meet that
  /// error in their next call, so none waits for ever. All then throw the error of the first rank
  /// that has one, as an InputError if it was.
  virtual void end(const std::exception_ptr& failure) {
    if (failure) std::rethrow_exception(failure);
  }
};

/// Loads MPI only if a launcher started several ranks. Throws InputError if they cannot work
/// together. Call it once.
std::unique_ptr<Cluster> join_cluster();

}  // namespace taskdict

/// The entry point of libtaskdict_mpi.so, which is a module so that the program starts without MPI.
/// The caller owns the result. MPI counts in `int`, so no call of it moves more than `piece` bytes.
extern "C" taskdict::Cluster* taskdict_join_mpi(taskdict::Index piece);
