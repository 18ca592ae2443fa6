#include "contract/fixture.hpp"
#include "contract/plugin.hpp"

namespace taskdict {

std::unique_ptr<Backend> make_test_backend() {
  return std::unique_ptr<Backend>(taskdict_make_cuda_backend(0));
}

}  // namespace taskdict
