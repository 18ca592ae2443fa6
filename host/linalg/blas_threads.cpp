// Holds OpenBLAS to one thread, since a threaded BLAS gives other bits at other thread counts. The
// installed library has a hidden copy of its own, so this never reaches its host's OpenBLAS.
#include <cblas.h>

// NOLINTBEGIN(readability-identifier-naming)
extern "C" [[gnu::weak]] void gotoblas_init();
extern "C" [[gnu::weak]] int
blas_thread_shutdown_();  // Only builds with a pool of threads have it.
// NOLINTEND(readability-identifier-naming)

namespace taskdict {
namespace {

[[gnu::constructor]] void hold_blas_to_one_thread() {
  if (gotoblas_init != nullptr) gotoblas_init();  // A linked-in copy would start after this.
  openblas_set_num_threads(1);
  // Its idle threads would spin for the first tenth of a second.
  if (blas_thread_shutdown_ != nullptr) blas_thread_shutdown_();
}

}  // namespace
}  // namespace taskdict
