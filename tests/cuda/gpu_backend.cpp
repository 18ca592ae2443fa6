#include <iostream>

#include "backend/devices.hpp"
#include "contract/fixture.hpp"

namespace taskdict {

// Only a machine without a GPU skips the tests. With one, a back end that cannot load fails them.
std::unique_ptr<Backend> make_test_backend() {
  try {
    require_gpu();
  } catch (const InputError& no_gpu) {
    std::cerr << no_gpu.what() << '\n';
    return nullptr;
  }
  return make_backend(Device::cuda);
}

}  // namespace taskdict
