#include "backend/cluster.hpp"

#include <dlfcn.h>

#include <cstdlib>

#include "core/error.hpp"
#include "core/installation.hpp"

namespace taskdict {
namespace {

constexpr Index piece_bytes = Index{1} << 30;

// From Open MPI, from the launchers of MPICH's family, and from srun. SLURM_NTASKS would not do: a
// batch script has it too, and is one process.
Index launched_ranks() {
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    if (const char* text = std::getenv(name)) return std::strtoll(text, nullptr, 10);
  }
  return 1;
}

}  // namespace

std::unique_ptr<Cluster> join_cluster() {
  const Index launched = launched_ranks();
  if (launched <= 1) return std::make_unique<Cluster>();
  // Open MPI's own modules look for its symbols among the global ones.
  void* entry = with_error_context(
      fmt::format("cannot run as {} ranks without the MPI module, which needs MPI to build",
                  launched),
      [] { return plugin_symbol("libtaskdict_mpi.so", "taskdict_join_mpi", RTLD_GLOBAL); });
  std::unique_ptr<Cluster> cluster(
      reinterpret_cast<decltype(&taskdict_join_mpi)>(entry)(piece_bytes));
  if (cluster->count() != launched) {
    throw input_error(
        "{} ranks were started, but MPI sees {}: use the mpirun of the MPI that taskdict was built "
        "with, or srun --mpi=pmix",
        launched, cluster->count());
  }
  return cluster;
}

}  // namespace taskdict
